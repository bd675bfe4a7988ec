#!/usr/bin/env bash
# Puts the program of the latest release at .deps/released/build/shipshape, built from this repository's own history
# with that commit's dependencies. SHIPSHAPE_RELEASED names a copy instead.
source "$(dirname "$0")/../checkout.sh"

commit=7cd53f0
home=$deps/released
[[ -z ${SHIPSHAPE_RELEASED:-} ]] || exit 0
! is_current "$home/made-from" "$commit" || exit 0

git -C "$root" cat-file -e "$commit" || fail "this clone lacks commit $commit" "run git fetch --unshallow, or set SHIPSHAPE_RELEASED"
say "Building release $commit (once)"
mkdir -p "$home"
git -C "$root" archive "$commit" | tar --extract --directory "$home"
"$home/dev" build
echo "$commit" >"$home/made-from"
