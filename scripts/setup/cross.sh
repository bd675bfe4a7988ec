#!/usr/bin/env bash
# Puts zig in .deps/cross, with a launcher for each of its tools. The compilers build for $ZIG_TARGET.
source "$(dirname "$0")/../checkout.sh"

"$root/scripts/setup/environment.sh" --into cross cross
folder=$deps/cross/launchers
mkdir -p "$folder"
for tool in cc c++ ar ranlib rc; do
    flags=
    # shellcheck disable=SC2016 # The launcher expands it.
    [[ $tool != c* ]] || flags='-target "$ZIG_TARGET" -g0 -fno-sanitize=undefined'
    cat >"$folder/$tool" <<LAUNCHER
#!/bin/sh
export ZIG_GLOBAL_CACHE_DIR="$deps/cross/cache" ZIG_LOCAL_CACHE_DIR="$deps/cross/cache"
exec "$deps/cross/bin/zig" $tool $flags "\$@"
LAUNCHER
    chmod +x "$folder/$tool"
done
