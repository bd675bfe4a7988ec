#!/usr/bin/env bash
# Puts a native gltfpack at .deps/gltfpack/gltfpack: the program that $GLTFPACK names, or else Debian testing's,
# unpacked with its libraries.
source "$(dirname "$0")/../checkout.sh"

home=$deps/gltfpack
if [[ -n ${GLTFPACK:-} ]]; then
    program=$(command -v "$GLTFPACK") || fail "GLTFPACK names no program" "set it to the path of a native gltfpack"
    mkdir -p "$home"
    ln -sfn "$(realpath "$program")" "$home/gltfpack"
fi
[[ ! -x $home/gltfpack ]] || exit 0

mkdir -p "$deps"
scratch=$(mktemp -d "$deps/gltfpack-download.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
say "Fetching gltfpack"
"$root/scripts/setup/debian-apt.sh" forky "$scratch/apt" install --yes --no-install-recommends gltfpack ||
    fail "gltfpack could not be fetched from Debian" "download it from its makers, and set GLTFPACK to its path"
mkdir "$scratch/gltfpack"
for package in "$scratch"/apt/cache/archives/*.deb; do dpkg-deb --extract "$package" "$scratch/gltfpack/system"; done

# Its C library is newer than this system's, so it starts through its own loader. It is timed, so nothing else starts.
cat >"$scratch/gltfpack/gltfpack" <<'LAUNCHER'
#!/bin/sh
system=${0%/*}/system
libraries=$system/usr/lib/x86_64-linux-gnu
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$system/usr/bin/gltfpack" "$@"
LAUNCHER
chmod +x "$scratch/gltfpack/gltfpack"
[[ $("$scratch/gltfpack/gltfpack" -v) == gltfpack* ]] ||
    fail "Debian's gltfpack does not run here" "set GLTFPACK to the path of a native gltfpack"
rm -rf "$home"
mv "$scratch/gltfpack" "$home"
