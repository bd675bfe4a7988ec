#!/usr/bin/env bash
# usage: pack.sh SYSTEM
# Puts what compile.sh has built into out/release: the npm tarball, or a folder and an archive of it.
source "$(dirname "$0")/../checkout.sh"
export PATH=$env/bin:$root/node_modules/.bin:$PATH

system=$1
build=$root/build-release/$system
out=$root/out/release
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
name=shipshape-$version-$system
mkdir -p "$out"
scratch=$(mktemp -d "$out/.pack.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
tree=$scratch/$name

say "Packing $name"
node "$root/scripts/archive/licences.ts" "$tree/licences" --system "$system"
cp "$root/LICENSE" "$tree"
cd "$scratch"
if [[ $system == npm ]]; then
    tsc --project "$root/npm" --outDir "$tree/dist"
    cp "$root"/npm/{package.json,README.md} "$tree"
    cp -r "$root/schemas" "$tree"
    cp "$build"/shipshape.{cjs,wasm} "$tree/dist"
    chmod +x "$tree/dist/cli.js"
    (cd "$tree" && npm pkg set version="$version" && npm pack --loglevel=error --pack-destination "$scratch" >/dev/null)
    rm -r "$tree"
else
    mkdir "$tree/bin"
    if [[ $system == windows-* ]]; then
        cp "$build/shipshape.exe" "$tree/bin"
        cmake -E tar cf "$name.zip" --format=zip --mtime="@${SOURCE_DATE_EPOCH:-$(date +%s)}" "$name"
    else
        cp "$build/shipshape" "$tree/bin"
        tar --create --gzip --file "$name.tar.gz" --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX \
            --mtime="@${SOURCE_DATE_EPOCH:-$(date +%s)}" "$name"
    fi
    rm -rf "${out:?}/$name"
fi
mv ./* "$out"

cd "$out"
shopt -s nullglob
sha256sum -- *.tgz *.tar.gz *.zip >SHA256SUMS
