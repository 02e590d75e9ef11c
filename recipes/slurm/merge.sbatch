#!/usr/bin/env bash
# Joins what the array that `submit` starts has drawn.
#SBATCH --job-name=tessray-merge
set -euo pipefail

tessray=$1 shards=$2 parts=$3 output=$4
"$tessray" merge "$parts"/*-of-"$shards".png -o "$output" --threads "$SLURM_CPUS_PER_TASK"
rm -r -- "$parts"
