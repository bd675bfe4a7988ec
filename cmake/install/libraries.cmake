# Run at install time: copies the shared libraries that PROGRAM loads into lib/shipshape, and points it at them.
cmake_policy(VERSION 3.25...4.4)

list(TRANSFORM TOOL_PREFIXES APPEND /bin OUTPUT_VARIABLE tool_folders)
foreach(tool objdump patchelf strip)
  find_program(${tool} NAMES x86_64-conda-linux-gnu-${tool} ${tool} NAMES_PER_DIR HINTS ${tool_folders})
  if(NOT ${tool})
    message(FATAL_ERROR "Installing needs ${tool}. Run ./dev install PREFIX, or put ${tool} on the PATH.")
  endif()
endforeach()

set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND "${objdump}")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|pthread|rt|resolv|util)\\.so")

# The package links all that it finds here, so what an earlier version left must go.
set(installed "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(GLOB earlier "${installed}/lib/shipshape/*.so*" "${installed}/lib/shipshape/libbasisu.a")
if(earlier)
  file(REMOVE ${earlier})
endif()

set(binaries "${installed}/bin/shipshape")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(INSTALL DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/shipshape" TYPE PROGRAM RENAME "${name}" FILES "${real}")
  list(APPEND binaries "${installed}/lib/shipshape/${name}")
endforeach()

if(CMAKE_INSTALL_DO_STRIP)
  execute_process(COMMAND "${strip}" --strip-unneeded ${binaries} COMMAND_ERROR_IS_FATAL ANY)
endif()

# CMake's own rewriting needs room, which it would reserve as empty entries in the built program's search path.
# RPATH, unlike RUNPATH, also serves the libraries' own needs, and wins over a user's LD_LIBRARY_PATH.
execute_process(COMMAND "${patchelf}" --force-rpath --set-rpath "$ORIGIN/../lib/shipshape" "${installed}/bin/shipshape"
  COMMAND_ERROR_IS_FATAL ANY)
