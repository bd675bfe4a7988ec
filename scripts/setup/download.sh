#!/usr/bin/env bash
# usage: download.sh URL FILE
source "$(dirname "$0")/../checkout.sh"

if have curl; then
    curl --fail --silent --show-error --location --retry 3 --output "$2" "$1"
elif have wget; then
    wget --no-verbose --tries=3 --output-document="$2" "$1"
else
    fail "cannot download $1" "install curl or wget"
fi
