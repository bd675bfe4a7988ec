#!/usr/bin/env bash
# Puts Basis Universal's own command-line program at .deps/basisu-tool/basisu. It links the library that Shipshape
# links, so the two have the same compiler flags and vector paths.
source "$(dirname "$0")/../checkout.sh"

home=$deps/basisu-tool
libraries=$deps/libraries/host
[[ ! $home/basisu -nt $libraries/lib/libshipshape_libraries.a ]] || exit 0

say "Building Basis Universal's program"
mkdir -p "$home"
"$env/bin/g++" -std=c++17 -O2 -w -fno-strict-aliasing -DNDEBUG -DBASISU_SUPPORT_SSE=1 -DBASISU_SUPPORT_OPENCL=0 \
    -DBASISD_SUPPORT_KTX2_ZSTD=1 "$deps/sources/basisu/basisu_tool.cpp" "$libraries/lib/libshipshape_libraries.a" \
    -pthread -o "$home/basisu"
