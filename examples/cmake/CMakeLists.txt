# A project of your own that uses an installed or unpacked Shipshape:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/shipshape/is
#   cmake --build build
#   build/bake MODELS OUT
cmake_minimum_required(VERSION 3.20)
project(bake LANGUAGES CXX)

find_package(shipshape 0.1 REQUIRED)

add_executable(bake bake.cpp)
target_link_libraries(bake PRIVATE shipshape::shipshape)

# The program is a target too: cmake --build build --target controls
add_custom_target(controls COMMAND shipshape::cli verify --controls VERBATIM)
