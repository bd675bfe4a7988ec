find_package(GTest CONFIG REQUIRED)
find_package(miniz CONFIG REQUIRED)
find_library(draco_encoder draco REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
shipshape_batch(test_sources 100000)
add_executable(shipshape_tests ${test_sources})
target_include_directories(shipshape_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(shipshape_tests PRIVATE shipshape shipshape_libraries ${draco_encoder} ${shipshape_maths} miniz::miniz GTest::gmock_main)
target_compile_definitions(shipshape_tests PRIVATE
  SHIPSHAPE_PROGRAM="$<TARGET_FILE:shipshape_cli>" SHIPSHAPE_ROOT="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library; compiling them optimised would take longer than it saves.
target_compile_options(shipshape_tests PRIVATE -O0)
target_link_options(shipshape_tests PRIVATE ${shipshape_library_first})
target_precompile_headers(shipshape_tests PRIVATE
  <filesystem> <random> <Eigen/Geometry> <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h> <nlohmann/json.hpp>)
shipshape_compile_headers_together(shipshape_tests)
add_dependencies(shipshape_tests shipshape_cli)
gtest_discover_tests(shipshape_tests DISCOVERY_MODE PRE_TEST)

# The test that preloads this compiles it for itself; the target puts it in the compile database, for clang-tidy.
add_library(shipshape_faults MODULE EXCLUDE_FROM_ALL js/package/faults.cpp)

if(SHIPSHAPE_FUZZ)
  add_executable(shipshape_fuzz fuzz/target.cpp fuzz/mutator.cpp fuzz/readers.cpp fuzz/seeds.cpp
    support/document.cpp support/downloads.cpp support/models.cpp support/pictures.cpp support/workspace.cpp)
  target_include_directories(shipshape_fuzz PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(shipshape_fuzz PRIVATE shipshape shipshape_libraries ${draco_encoder} miniz::miniz)
  target_compile_definitions(shipshape_fuzz PRIVATE SHIPSHAPE_ROOT="${PROJECT_SOURCE_DIR}")
  # Only the library's coverage should steer the search.
  target_compile_options(shipshape_fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
  target_link_options(shipshape_fuzz PRIVATE -fsanitize=fuzzer)
  target_precompile_headers(shipshape_fuzz PRIVATE <filesystem> <Eigen/Geometry> <nlohmann/json.hpp>)
endif()
