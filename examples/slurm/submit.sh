#!/usr/bin/env bash
# usage: submit.sh SHARDS CACHE SRC OUT [BUILD-FLAG...]
# Builds SRC as a job array of SHARDS tasks that fill CACHE, and then one job that assembles OUT from it.
# Prints the two jobs' ids. CACHE is s3://BUCKET/PREFIX, or a folder that every node mounts.
set -euo pipefail

if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: submit.sh SHARDS CACHE SRC OUT [BUILD-FLAG...]" >&2
    exit 2
fi
shards=$1 cache=$2 source=$3 out=$4
shift 4
if [[ ! -e $source ]]; then
    echo "submit.sh: $source does not exist" >&2
    exit 2
fi
# Found once, here: results are keyed by the program's code, so every node must run the same one.
if ! program=$(command -v "${SHIPSHAPE:-shipshape}"); then
    echo "submit.sh: put shipshape on the PATH, or set SHIPSHAPE to it" >&2
    exit 2
fi

# Both jobs get the same flags, since other flags would ask the cache for other results.
job=("$(dirname "$0")/job.sh" "$shards" "$(realpath "$program")" --cache "$cache" --output "$out" "$@" -- "$source")

array=$(sbatch --parsable --job-name=shipshape-shard --output=shipshape-%A-%a.log --array="1-$shards" "${job[@]}")
array=${array%%;*}
# afterany, not afterok: this job makes whatever a failed shard left undone.
assembly=$(sbatch --parsable --job-name=shipshape-assemble --output=shipshape-%j.log \
    --dependency="afterany:$array" "${job[@]}")
echo "$array ${assembly%%;*}"
