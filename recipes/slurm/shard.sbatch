#!/usr/bin/env bash
# One task of the array that `submit` starts.
#SBATCH --job-name=tessray-shard
set -euo pipefail

tessray=$1 shards=$2 parts=$3
shift 3
exec "$tessray" "$@" --threads "$SLURM_CPUS_PER_TASK" --skip-existing \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$parts/$SLURM_ARRAY_TASK_ID-of-$shards.png"
