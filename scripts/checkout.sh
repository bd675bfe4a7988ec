# shellcheck shell=bash disable=SC2034
# Sourced by every script: where things are in this checkout, and how a script speaks.
set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
deps=$root/.deps
env=$deps/env

# What a release is built for.
systems=(npm linux-x86_64 linux-arm64 windows-x86_64 macos-arm64 macos-x86_64)

say() { printf '==> %s\n' "$*" >&2; }

# usage: fail CAUSE REMEDY
fail() {
    printf 'dev: %s\n  fix: %s\n' "$1" "$2" >&2
    exit 2
}

have() { command -v "$1" >/dev/null; }

# A step records what it was made from once it has finished, so an interrupted one runs again.
is_current() { [[ -f $1 && $(<"$1") == "$2" ]]; }
