#!/usr/bin/env bash
# Puts the sources of xatlas, MikkTSpace and ufbx in .deps/mesh-libraries. No registry packages them alone, so they come
# from Godot's source: Debian's package of it, or else its makers' repository. Both hold the same files.
source "$(dirname "$0")/../checkout.sh"

tag=4.6.3-stable
pinned_digest=63010f0273ff4d8f9703a50a2aee468c7b9c68b75f15923a11796127417b03fa
files=(misc/mikktspace.{c,h} ufbx/{LICENSE,ufbx.c,ufbx.h} xatlas/{LICENSE,xatlas.cpp,xatlas.h})
own_copy="copy the folder thirdparty of Godot $tag to $deps/mesh-libraries"

[[ ! -d $deps/mesh-libraries ]] || exit 0
mkdir -p "$deps"
scratch=$(mktemp -d "$deps/mesh-libraries-download.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/source/{misc,ufbx,xatlas}

is_pinned_release() { [[ $(cd "$scratch/source" && sha256sum "${files[@]}" | sha256sum) == "$pinned_digest"* ]]; }

say "Fetching xatlas, MikkTSpace and ufbx"
if "$root/scripts/setup/debian-apt.sh" forky "$scratch/apt" source godot &&
    archives=("$scratch"/apt/godot_4.*.orig.tar.?z) && [[ -e ${archives[0]} ]]; then
    tar --extract --no-same-owner --file "${archives[0]}" --directory "$scratch/source" --strip-components=2 \
        --wildcards --no-wildcards-match-slash "${files[@]/#/*/thirdparty/}" ||
        fail "${archives[0]##*/} lacks one of them" "$own_copy"
    # Debian replaces the package as it moves on, and apt's signature vouches for the new one.
    is_pinned_release || say "Debian now has ${archives[0]##*/}; output may differ slightly from that with $tag"
else
    url=${GODOT_SOURCE_URL:-https://raw.githubusercontent.com/godotengine/godot}/$tag/thirdparty
    for file in "${files[@]}"; do
        "$root/scripts/setup/download.sh" "$url/$file" "$scratch/source/$file" ||
            fail "could not download $url/$file" "check the network, or $own_copy"
    done
    is_pinned_release || fail "$url does not hold the files of $tag" "$own_copy"
fi
mv "$scratch/source" "$deps/mesh-libraries"
