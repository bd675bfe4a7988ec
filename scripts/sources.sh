#!/usr/bin/env bash
# usage: sources.sh cpp|web|shell [FILE...]
# Lists the project's files in one language, or those among FILE... that are in it. Needs no Git history.
source "$(dirname "$0")/checkout.sh"

case $1 in
    cpp) pattern='\.(cpp|h)$' ;;
    web) pattern='\.(ts|js|mjs)$' ;;
    shell) pattern='(\.sh|^dev|^\.ci/run)$' ;;
esac
shift

if (($#)); then
    realpath -e --relative-to="$root" -- "$@"
else
    find "$root" -mindepth 1 \( -path "$root/.git" -o -path "$deps" -o -path "$root/build" -o -path "$root/out" \
        -o \( -type d -path "$root/build-*" \) -o -name node_modules -o -name dist \) -prune -o -type f -printf '%P\n'
fi | { grep -E "$pattern" || true; } | LC_ALL=C sort
