cmake_minimum_required(VERSION 3.25)
project(shipshape VERSION 0.1.0 LANGUAGES C CXX)

option(SHIPSHAPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/dependencies.cmake)
include(cmake/unity.cmake)

# Fused multiply-adds would make the output depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# Basis Universal needs these instructions too.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-msse4.1)
endif()
add_compile_options(-fno-math-errno)

# GCC would otherwise spend a tenth of its time collecting garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1500000>)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
set(glue_sources ${library_sources})
set(glue_folders "/src/(commands|package|publish|selftest|serve)/[^/]*$")
list(FILTER glue_sources INCLUDE REGEX ${glue_folders})
list(FILTER library_sources EXCLUDE REGEX ${glue_folders})
list(FILTER glue_sources EXCLUDE REGEX "/serve/view.cpp$")
shipshape_batch(library_sources 72000)
shipshape_batch(glue_sources 72000)
# These folders only call the others, and are not worth optimising. They go last, because the linker keeps the first
# copy of a template that it meets.
set_source_files_properties(${glue_sources} PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)
# It waits for a browser, and its one header takes longer to optimise than any other file.
set_source_files_properties(src/serve/view.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
add_library(shipshape STATIC ${library_sources} ${glue_sources} src/serve/view.cpp)
add_library(shipshape::shipshape ALIAS shipshape)
target_compile_features(shipshape PUBLIC cxx_std_20)
target_include_directories(shipshape PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_include_directories(shipshape SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(shipshape PRIVATE ${shipshape_dependencies})
target_precompile_headers(shipshape PRIVATE
  <algorithm> <filesystem> <functional> <map> <optional> <ranges> <set> <span> <string> <vector>
  <Eigen/Geometry> <fmt/ranges.h> <nlohmann/json.hpp> src/base/algebra.h src/base/json.h src/model/model.h)
include(cmake/mesh-libraries.cmake)
include(cmake/fingerprint.cmake)
include(cmake/viewer.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
shipshape_batch(cli_sources 100000)
add_executable(shipshape_cli ${cli_sources})
set_target_properties(shipshape_cli PROPERTIES OUTPUT_NAME shipshape)
target_include_directories(shipshape_cli PRIVATE src)
target_link_libraries(shipshape_cli PRIVATE shipshape CLI11::CLI11 fmt::fmt indicators::indicators Eigen3::Eigen
                                            nlohmann_json::nlohmann_json)
target_compile_definitions(shipshape_cli PRIVATE SHIPSHAPE_VERSION="${PROJECT_VERSION}")
# It only parses flags and prints.
target_compile_options(shipshape_cli PRIVATE -O0)
# The linker keeps the first copy of a template that it meets, which must be the library's optimised one.
target_link_options(shipshape_cli PRIVATE "LINKER:--whole-archive,$<TARGET_FILE:shipshape>,--no-whole-archive")

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(SHIPSHAPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(src/platform/threads.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS SHIPSHAPE_TSAN COMPILE_OPTIONS -fno-sanitize=thread)
endif()

# The sanitizers' checks on Eigen's temporaries make the distance search thirty times slower. Memory is still checked.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,-]*address")
  set_source_files_properties(
    src/geometry/deviation.cpp src/geometry/hausdorff.cpp src/geometry/surface.cpp src/geometry/bvh.cpp
    src/geometry/symmetry.cpp src/model/pose.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS EIGEN_NO_DEBUG
    COMPILE_OPTIONS "-O2;-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size")
endif()
