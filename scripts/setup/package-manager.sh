#!/usr/bin/env bash
# Prints the path of a conda-forge client. With none on the PATH, takes micromamba from its makers' releases.
source "$(dirname "$0")/../checkout.sh"

for client in micromamba mamba conda; do
    if type -P "$client"; then exit; fi
done

own=$deps/micromamba/micromamba
if [[ ! -x $own ]]; then
    releases=${MICROMAMBA_RELEASES_URL:-https://github.com/mamba-org/micromamba-releases/releases/download}
    url=$releases/2.9.0-0/micromamba-linux-64
    say "Downloading micromamba from $url"
    mkdir -p "$deps/micromamba"
    for suffix in "" .sha256; do
        "$root/scripts/setup/download.sh" "$url$suffix" "$own.part$suffix" ||
            fail "could not download $url$suffix" "check the network, or put micromamba, mamba or conda on the PATH"
    done
    published=$(<"$own.part.sha256")
    actual=$(sha256sum <"$own.part")
    [[ ${actual:0:64} == "${published:0:64}" ]] ||
        fail "the download of micromamba does not match its published SHA-256" "run this again"
    chmod +x "$own.part"
    mv "$own.part" "$own"
    rm "$own.part.sha256"
fi
echo "$own"
