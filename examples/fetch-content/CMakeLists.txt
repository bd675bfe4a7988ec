# A project of your own that builds Shipshape from its repository. It needs no Node.js:
#   cmake -S . -B build -DSHIPSHAPE_REPOSITORY=URL
#   cmake --build build --parallel
#   build/bake MODELS OUT
cmake_minimum_required(VERSION 3.25)
project(bake LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(shipshape GIT_REPOSITORY "${SHIPSHAPE_REPOSITORY}" GIT_TAG main)
FetchContent_MakeAvailable(shipshape)

add_executable(bake ../cmake/bake.cpp)
target_link_libraries(bake PRIVATE shipshape::shipshape)
