#!/usr/bin/env bash
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=2:00:00
#SBATCH --requeue
#
# usage: sbatch [--array=1-SHARDS] job.sh SHARDS PROGRAM BUILD-ARGUMENT...
# One shard in a job array, and the assembling build outside one. Change the lines above to suit your cluster.
set -euo pipefail
shards=$1 program=$2
shift 2

flags=(--jobs "${SLURM_CPUS_PER_TASK:-1}")
# Slurm kills a job that passes its memory, so the budget leaves a quarter for what it does not count.
if ((${SLURM_MEM_PER_NODE:-0})); then flags+=(--memory $((SLURM_MEM_PER_NODE * 3 / 4))); fi
# SHARDS is given, not counted from the array, so that one task can be submitted again alone.
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then flags+=(--shard "$SLURM_ARRAY_TASK_ID/$shards"); fi

exec "$program" build "${flags[@]}" "$@"
