# Most of a file's compile time goes on the templates of Eigen, JSON and the standard library, which its neighbours use
# too. So each folder is compiled in a few batches, small enough for one changed line to be quick. Names that are
# private to a file must therefore be unique in its folder, which the lint checks.
option(SHIPSHAPE_UNITY "Compile several files at once" ON)

# Replaces the sources in the variable `list` by batches of about `batch_bytes`, each named FOLDER-NUMBER.cpp.
function(shipshape_batch list batch_bytes)
  if(NOT SHIPSHAPE_UNITY)
    return()
  endif()
  foreach(source IN LISTS ${list})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    file(SIZE ${source} size)
    math(EXPR number "0${bytes_in_${folder}} / ${batch_bytes}")
    math(EXPR bytes_in_${folder} "0${bytes_in_${folder}} + ${size}")
    list(APPEND batches ${folder}-${number})
    string(APPEND text_of_${folder}-${number} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES batches)
  foreach(batch IN LISTS batches)
    file(CONFIGURE OUTPUT unity/${batch}.cpp CONTENT "${text_of_${batch}}" @ONLY)
  endforeach()
  list(TRANSFORM batches REPLACE "(.+)" "${CMAKE_CURRENT_BINARY_DIR}/unity/\\1.cpp")
  set(${list} ${batches} PARENT_SCOPE)
endfunction()

# Two types of one name break the one-definition rule, which no linker reports. With every header in one file, the
# compiler does. A type in a .cpp file is in an unnamed namespace, which clang-tidy checks.
function(shipshape_compile_headers_together target)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/src/*.h)
  list(FILTER headers EXCLUDE REGEX "_windows.h$")
  list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" text ${headers})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/all_headers.cpp CONTENT "${text}" @ONLY)
  target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/all_headers.cpp)
endfunction()
