#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=16
#SBATCH --hint=nomultithread
#SBATCH --constraint=broadwell
#SBATCH --time=00:20:00
#
# Usage: sbatch taillard_hybrid.sbatch tai343e01.dat
# CPGSA on two Broadwell nodes of 2 x 16 cores: a rank a socket, and a thread a core.
# Sites name their features differently; 'sinfo -o %f' lists yours.
set -euo pipefail

export OMP_PLACES=cores OMP_PROC_BIND=close
# Some versions of srun do not inherit the job's --cpus-per-task.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    mapopt solve "$1" --mpi on --threads "$SLURM_CPUS_PER_TASK" --time "${SEARCH_TIME:-15m}" \
    -o "$(basename "$1" .dat).sln"
