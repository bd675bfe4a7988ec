#!/usr/bin/env bash
# Installs the locked npm packages, with the environment's Node.js.
source "$(dirname "$0")/../checkout.sh"

cd "$root"
inputs=$(sha256sum package.json package-lock.json)
! is_current node_modules/.made-from "$inputs" || exit 0
say "Installing npm packages"
PATH=$env/bin:$PATH npm ci --ignore-scripts --no-audit --no-fund >&2
echo "$inputs" >node_modules/.made-from
