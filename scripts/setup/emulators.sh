#!/usr/bin/env bash
# Makes sure of what runs the other systems' programs here: Wine with Node.js, QEMU with Arm's C library, and PowerShell.
source "$(dirname "$0")/../checkout.sh"

need() { "$root/scripts/setup/system-package.sh" "$1" "the tests of a release need $1" "install $1"; }
have wine || need wine
have qemu-aarch64-static || need qemu-user-static
[[ -d /usr/aarch64-linux-gnu/lib ]] || need libc6-arm64-cross
"$root/scripts/setup/environment.sh" --into powershell powershell
CONDA_SUBDIR=win-64 "$root/scripts/setup/environment.sh" --into windows windows
# Wine is told not to look for its own .NET and browser.
WINEPREFIX=$deps/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" wine winecfg -v win10
