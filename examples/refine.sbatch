#!/bin/bash
# The grid paper's two-stage search. If it says "ended by the time limit", or the job
# is killed, submit it again, on any number of nodes: it carries on from the checkpoint.
# Usage: sbatch [--nodes=N --cpus-per-task=C] refine.sbatch [STEP]
# Set MAPOPT if the command is not on the path.
#SBATCH --job-name=refine
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --time=00:10:00
#SBATCH --dependency=singleton
set -euo pipefail
step=${1:-0.01}

# --time is a little below the job's limit, to leave room for the results.
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${MAPOPT:-mapopt}" \
    refine '-(sinc(x)*sinc(y) + 2*sin(x))' --bounds -500:500 --step "$step" \
    --stages 2 --strips 5 --time 9m --checkpoint "refine-$step.checkpoint" \
    -o "refine-$step.json" --report "refine-$step.html"
