#!/usr/bin/env bash
# usage: compile.sh SYSTEM [cmake --build arguments...]
# Builds the released program for one system in build-release/SYSTEM.
source "$(dirname "$0")/../checkout.sh"

case $1 in
    linux-x86_64) export ZIG_TARGET=x86_64-linux-gnu.2.28 ;;
    linux-arm64) export ZIG_TARGET=aarch64-linux-gnu.2.28 ;;
    windows-x86_64) export ZIG_TARGET=x86_64-windows-gnu ;;
    macos-arm64) export ZIG_TARGET=aarch64-macos.13.0 ;;
    macos-x86_64) export ZIG_TARGET=x86_64-macos.13.0 ;;
    npm) ;;
    *) fail "there is no system called $1" "name one of: ${systems[*]}" ;;
esac
export PATH=$env/bin:$PATH
if [[ $1 == npm ]]; then
    "$root/scripts/setup/environment.sh" --into wasm wasm
    export PATH=$PATH:$deps/wasm/bin
    toolchain=$(echo "$deps"/wasm/lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake)
else
    "$root/scripts/setup/cross.sh"
    toolchain=$root/cmake/toolchains/zig.cmake
fi

say "Building for $1"
build=$root/build-release/$1
cmake -S "$root" -B "$build" -G Ninja --log-level=NOTICE --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DSHIPSHAPE_RELEASE=ON -DSHIPSHAPE_VIEWER=ON \
    -DSHIPSHAPE_NODE="$env/bin/node" -DSHIPSHAPE_SOURCES_DIR="$deps/sources" -DSHIPSHAPE_LIBRARIES_DIR="$deps/libraries/$1" >/dev/null
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "${@:2}" >&2
