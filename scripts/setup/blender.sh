#!/usr/bin/env bash
# Makes sure of Blender, whose automatic weights the benchmark of `shipshape rig` compares with.
source "$(dirname "$0")/../checkout.sh"

if have blender; then exit; fi
"$root/scripts/setup/system-package.sh" blender "the benchmark of rig needs Blender" \
    "install Blender 3.4 or later, and put blender on the PATH"
