#!/usr/bin/env bash
#SBATCH --job-name=mapopt-bench
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=16
#SBATCH --hint=nomultithread
#SBATCH --exclusive
#SBATCH --time=02:00:00
# The QAP benchmark on 64 cores: a rank on each socket of two 32-core nodes.
# Submit it from the repository's root; arguments go to bench/qap.py.
set -euo pipefail

export OMP_PLACES=cores OMP_PROC_BIND=close
bench/qap.py --part quality --part methods --threads "$SLURM_CPUS_PER_TASK" \
    --ranks "$SLURM_NTASKS" --launcher "srun --mpi=pmix --cpus-per-task=$SLURM_CPUS_PER_TASK" \
    --output "build/bench-qap-$SLURM_JOB_ID" "$@"
