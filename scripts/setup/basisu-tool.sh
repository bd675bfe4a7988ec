#!/usr/bin/env bash
# Puts Basis Universal's own command-line program at .deps/basisu-tool/basisu. It links the library that Shipshape
# links, so the two have the same compiler flags and vector paths.
source "$(dirname "$0")/../checkout.sh"

home=$deps/basisu-tool
"$root/scripts/setup/basisu.sh"
library=$(<"$deps/basisu/made-from")
! is_current "$home/made-from" "$library" || exit 0

source_dir=${BASISU_SOURCE_DIR:-$home/source}
if [[ ! -f $source_dir/basisu_tool.cpp ]]; then
    remedy="set BASISU_SOURCE_DIR to a whole copy of Basis Universal $(<"$deps/basisu/version")"
    [[ -z ${BASISU_SOURCE_DIR:-} ]] || fail "$source_dir has no basisu_tool.cpp" "$remedy"
    scratch=$(mktemp -d "$deps/basisu-tool-download.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    say "Fetching Basis Universal's program"
    "$root/scripts/setup/debian-apt.sh" forky "$scratch" source basis-universal ||
        fail "Basis Universal could not be fetched from Debian" "$remedy"
    mkdir -p "$source_dir"
    tar --extract --no-same-owner --file "$scratch"/basis-universal_2.*.orig.tar.?z --directory "$source_dir" \
        --strip-components=1 --wildcards --no-wildcards-match-slash '*/basisu_tool*'
fi

say "Building Basis Universal's program"
mkdir -p "$home"
sse=0
[[ $(uname -m) != x86_64 ]] || sse=1
"$env/bin/g++" -std=c++17 -O2 -w -fno-strict-aliasing -DNDEBUG -DBASISU_SUPPORT_SSE=$sse -DBASISU_SUPPORT_OPENCL=0 \
    -DBASISD_SUPPORT_KTX2_ZSTD=1 -I"$deps/basisu/include/basisu" "$source_dir/basisu_tool.cpp" \
    "$deps/basisu/lib/libbasisu.a" -L"$env/lib" -Wl,-rpath,"$env/lib" -lzstd -pthread -o "$home/basisu"
echo "$library" >"$home/made-from"
