# Cached results are keyed by a hash of the code that made them and of the encoders' versions, so that no change to
# either can be served a stale result. Included by the project, this file adds the step; run as a script, it is the step.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE sources "${ROOT}/src/*")
  foreach(source IN LISTS sources)
    file(SHA256 "${source}" hash)
    string(APPEND VERSIONS "${hash}")
  endforeach()
  string(SHA256 fingerprint "${VERSIONS}")
  file(WRITE "${OUTPUT}" "#include \"base/fingerprint.h\"\n"
                         "std::string_view shipshape::code_fingerprint() { return \"${fingerprint}\"; }\n")
  return()
endif()

file(GLOB_RECURSE fingerprinted CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*)
# Only released programs are tested to give the same bytes as one another. Those for macOS have not been.
if(SHIPSHAPE_RELEASE AND NOT APPLE)
  set(versions "${shipshape_libraries_hash}")
else()
  cmake_path(GET SHIPSHAPE_AOM FILENAME aom)
  string(JOIN "," versions ${shipshape_libraries_hash} ${aom} ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}
              ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR})
endif()
set(fingerprint_source ${PROJECT_BINARY_DIR}/fingerprint.cpp)
add_custom_command(OUTPUT ${fingerprint_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSIONS=${versions} -DOUTPUT=${fingerprint_source}
          -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${fingerprinted} VERBATIM)
target_sources(shipshape PRIVATE ${fingerprint_source})
set_source_files_properties(${fingerprint_source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
