#!/usr/bin/env bash
# usage: environment.sh [--check | --into NAME] LIST...
# Brings .deps/env, or .deps/NAME, up to the named lists in scripts/packages, in place. With --check, only says whether it is.
source "$(dirname "$0")/../checkout.sh"

check_only=false
if [[ $1 == --check ]]; then
    check_only=true
    shift
elif [[ $1 == --into ]]; then
    env=$deps/$2
    shift 2
fi

pins=()
for list in "$@"; do
    while read -r pin _ || [[ -n $pin ]]; do
        [[ -z $pin || $pin == \#* ]] || pins+=("$pin")
    done <"$root/scripts/packages/$list.txt"
done

missing=()
for pin in "${pins[@]}"; do
    records=("$env/conda-meta/${pin/=/-}"-*.json)
    [[ -e ${records[0]} ]] || missing+=("$pin")
done
((${#missing[@]})) || exit 0
! $check_only || exit 1

[[ $(uname -sm) == "Linux x86_64" ]] ||
    fail "the pinned packages are for Linux on x86-64, and this is $(uname -sm)" \
        "run CMake directly; it needs only a compiler"

client=$("$root/scripts/setup/package-manager.sh")
if [[ $client == "$deps"/* ]]; then export MAMBA_ROOT_PREFIX=$deps/micromamba/root; fi
verb=create
if [[ -d $env/conda-meta ]]; then verb=install; fi

say "Installing into ${env#"$root"/}: ${missing[*]}"
"$client" "$verb" --yes --quiet --prefix "$env" --override-channels --channel conda-forge "${pins[@]/=/==}" >&2 ||
    fail "$client could not install the packages" "check the network and the free disk space, then run this again"
