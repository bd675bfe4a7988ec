#!/usr/bin/env bash
# Makes sure of a second browser for the viewer's tests.
source "$(dirname "$0")/../checkout.sh"

if [[ -n ${FIREFOX:-} ]] || have firefox-esr || have firefox; then exit; fi
"$root/scripts/setup/system-package.sh" firefox-esr "the viewer's tests need Firefox" \
    "install Firefox, or set FIREFOX to its path"
