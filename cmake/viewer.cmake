# The viewer's page is bundled and put inside the library, so that the program serves it with no file and no Node.js.
# Included by the project, this file adds the step; run as a script, it is the step.
if(CMAKE_SCRIPT_MODE_FILE)
  # Vite refuses to run twice at once on one project, so the builds of two presets take turns.
  file(LOCK "${ROOT}/node_modules/.viewer.lock")
  execute_process(COMMAND "${NODE}" "${ROOT}/node_modules/vite/bin/vite.js" build --configLoader native --outDir "${BUNDLE}"
    WORKING_DIRECTORY "${ROOT}/viewer" COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB_RECURSE paths RELATIVE "${BUNDLE}" "${BUNDLE}/*")
  set(text "#include \"serve/page.h\"\nnamespace shipshape {\n")
  foreach(path IN LISTS paths)
    string(MAKE_C_IDENTIFIER "file_${path}" name)
    string(APPEND text "static const unsigned char ${name}[] = {\n#embed \"${BUNDLE}/${path}\"\n};\n")
    string(APPEND entries "{\"${path}\", ${name}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${text}static constexpr PageFile files[] = {\n${entries}};\n"
                         "std::span<const PageFile> page_files() { return files; }\n}\n")
  return()
endif()

set(page_source ${PROJECT_BINARY_DIR}/page.cpp)
target_sources(shipshape PRIVATE ${page_source})
set_source_files_properties(${page_source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-c23-extensions>)
if(NOT SHIPSHAPE_VIEWER)
  file(CONFIGURE OUTPUT ${page_source}
    CONTENT "#include \"serve/page.h\"\nstd::span<const shipshape::PageFile> shipshape::page_files() { return {}; }\n")
  return()
endif()

find_program(SHIPSHAPE_NODE node REQUIRED)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/viewer/src/* ${PROJECT_SOURCE_DIR}/runtime/three/src/*)
add_custom_command(OUTPUT ${page_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DNODE=${SHIPSHAPE_NODE} -DBUNDLE=${PROJECT_BINARY_DIR}/page
          -DOUTPUT=${page_source} -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/viewer/index.html ${PROJECT_SOURCE_DIR}/viewer/vite.config.ts
          ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMENT "Bundling the viewer's page" VERBATIM)
