#!/bin/bash
#SBATCH --nodes=32
#SBATCH --ntasks-per-node=32
#SBATCH --time=04:00:00
#
# Usage: sbatch search_on_nodes.sbatch GRAPH PROGRAM [ARGUMENT]...
# Every core of the job searches for SEARCH_TIME, and then the program starts.
set -uo pipefail

graph=$1
shift
hosts=hosts-$SLURM_JOB_ID
srun mapopt map --mpi on --graph "$graph" --time "${SEARCH_TIME:-30s}" -o "$hosts"

# Should the search have failed, this warns and keeps the default placement.
mapopt run --graph "$graph" --placement "$hosts" -- srun "$@"
