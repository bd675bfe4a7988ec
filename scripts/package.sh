#!/usr/bin/env bash
# usage: package.sh BUILD OUT
# Makes the archive in the folder OUT from the built tree BUILD, and prints its path. It compiles nothing.
source "$(dirname "$0")/checkout.sh"

(($# == 2)) || fail "package.sh takes a built tree and a folder for the archive" "run ./dev package"
build=$(realpath -m -- "$1") out=$(realpath -m -- "$2")
[[ -x $build/shipshape && -f $build/cmake_install.cmake ]] || fail "$build is not a built tree" "run ./dev package"

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
name=shipshape-$version-linux-x86_64
mkdir -p "$out"
scratch=$(mktemp -d "$out/.package.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/$name

say "Gathering the program, its libraries and their licences"
DESTDIR='' "$env/bin/cmake" --install "$build" --prefix "$tree" --strip >/dev/null
"$env/bin/node" "$root/scripts/archive/licences.ts" "$tree/share/shipshape/licences" --libraries "$tree/lib/shipshape"
"$env/bin/node" "$root/scripts/archive/forget-prefix.ts" "$tree"

say "Compressing"
tar --create --gzip --file "$scratch/archive" --directory "$scratch" --sort=name --owner=0 --group=0 --numeric-owner \
    --mode=u+w,go-w,a+rX --mtime="@${SOURCE_DATE_EPOCH:-$(stat -c %Y "$build/shipshape")}" "$name"
mv "$scratch/archive" "$out/$name.tar.gz"
(cd "$out" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$out/$name.tar.gz"
