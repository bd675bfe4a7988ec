#!/usr/bin/env bash
# Builds Basis Universal into .deps/basisu, once for all presets: it takes minutes.
source "$(dirname "$0")/../checkout.sh"

[[ -n ${BASISU_SOURCE_DIR:-} ]] || "$root/scripts/setup/basisu-source.sh"
source_dir=$(realpath -m "${BASISU_SOURCE_DIR:-$deps/basisu-source}")
[[ -f $source_dir/encoder/basisu_comp.h ]] ||
    fail "$source_dir is not the source of Basis Universal 2.x" "set BASISU_SOURCE_DIR to the folder that holds encoder/"

inputs=$({
    "$env/bin/g++" -dumpfullversion
    sha256sum "$root"/cmake/basisu/* "$source_dir"/{encoder,transcoder}/*.{h,cpp} | cut -c1-64 | LC_ALL=C sort
} | sha256sum)
! is_current "$deps/basisu/made-from" "$inputs" || exit 0

say "Building Basis Universal (once)"
export PATH=$env/bin:$PATH
cmake --fresh -S "$root/cmake/basisu" -B "$deps/basisu-build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_COMPILER="$env/bin/g++" -DCMAKE_PREFIX_PATH="$env" \
    -DBASISU_SOURCE_DIR="$source_dir" -DCMAKE_INSTALL_PREFIX="$deps/basisu" >&2
cmake --build "$deps/basisu-build" >&2
cmake --install "$deps/basisu-build" >/dev/null
rm -rf "$deps/basisu-build"
echo "$inputs" >"$deps/basisu/made-from"
