#!/usr/bin/env bash
# Makes sure of the shells, besides Bash, whose completion is tested.
source "$(dirname "$0")/../checkout.sh"

for shell in zsh fish; do
    have "$shell" || "$root/scripts/setup/system-package.sh" "$shell" "the tests of completion need $shell" "install $shell"
done
