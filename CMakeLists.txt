cmake_minimum_required(VERSION 3.25)
project(shipshape VERSION 0.1.0 LANGUAGES C CXX)

option(SHIPSHAPE_TESTS "Build the tests" OFF)
option(SHIPSHAPE_VIEWER "Put the viewer's page in the library, which takes Node.js and GCC 15 or Clang 19" OFF)
option(SHIPSHAPE_RELEASE "Make a program that stands alone, and gives the same bytes on every system" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/dependencies.cmake)
include(cmake/sources.cmake)
include(cmake/unity.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fno-math-errno ${shipshape_processor_flags})
# Unoptimised, it is thirty times slower, which a project that has chosen no build type would not expect.
add_compile_options($<$<CONFIG:>:-O2>)
# GCC would otherwise spend a tenth of its time collecting garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1500000>)
if(EMSCRIPTEN)
  # For std::stop_token.
  add_compile_options(-fexperimental-library)
endif()
if(SHIPSHAPE_RELEASE)
  add_compile_options(-ffunction-sections -fdata-sections)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
shipshape_keep_own_system(library_sources)
shipshape_set_aside(library_sources listener_source "/serve/listener_native.cpp$")
shipshape_set_aside(library_sources glue_sources "/src/(commands|package|publish|selftest|serve)/[^/]*$")
# The sanitizers' checks on Eigen's temporaries make the distance search thirty times slower. Memory is still checked.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,-]*address")
  shipshape_set_aside(library_sources hot_sources "/src/(geometry/(deviation|hausdorff|surface|bvh|symmetry)|model/pose).cpp$")
  set_source_files_properties(${hot_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS EIGEN_NO_DEBUG
    COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size")
endif()
shipshape_batch(library_sources 72000)
shipshape_batch(glue_sources 72000)
# These folders only call the others, and are not worth optimising. They go last, because the linker keeps the first
# copy of a template that it meets.
set_source_files_properties(${glue_sources} PROPERTIES COMPILE_OPTIONS ${shipshape_light_optimisation} SKIP_PRECOMPILE_HEADERS ON)
# It waits for a browser, and its one header takes longer to optimise than any other file.
set_source_files_properties(${listener_source} PROPERTIES COMPILE_OPTIONS ${shipshape_least_optimisation} SKIP_PRECOMPILE_HEADERS ON)
add_library(shipshape STATIC ${hot_sources} ${library_sources} ${glue_sources} ${listener_source})
add_library(shipshape::shipshape ALIAS shipshape)
target_compile_features(shipshape PUBLIC cxx_std_20)
target_include_directories(shipshape PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_link_libraries(shipshape PRIVATE shipshape_libraries)
if(NOT CMAKE_CROSSCOMPILING)
  target_precompile_headers(shipshape PRIVATE
    <algorithm> <filesystem> <functional> <map> <optional> <ranges> <set> <span> <string> <vector>
    <Eigen/Geometry> <fmt/ranges.h> <nlohmann/json.hpp> src/base/algebra.h src/base/json.h src/model/model.h)
endif()
include(cmake/fingerprint.cmake)
include(cmake/viewer.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
shipshape_batch(cli_sources 100000)
add_executable(shipshape_cli ${cli_sources})
add_executable(shipshape::cli ALIAS shipshape_cli)
set_target_properties(shipshape_cli PROPERTIES OUTPUT_NAME shipshape EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>)
target_include_directories(shipshape_cli PRIVATE src)
target_link_libraries(shipshape_cli PRIVATE shipshape shipshape_libraries)
target_compile_definitions(shipshape_cli PRIVATE SHIPSHAPE_VERSION="${PROJECT_VERSION}")
# It only parses flags and prints.
target_compile_options(shipshape_cli PRIVATE ${shipshape_least_optimisation})
include(cmake/program.cmake)

if(PROJECT_IS_TOP_LEVEL AND NOT SHIPSHAPE_RELEASE)
  include(cmake/install.cmake)
endif()

if(SHIPSHAPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
