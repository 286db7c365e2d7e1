#!/bin/bash
# The multistart paper's experiment: 5 million descents on Griewank's function.
# Usage: sbatch [--nodes=N --cpus-per-task=C] multistart.sbatch [STARTS]
# Set MAPOPT if the command is not on the path.
#SBATCH --job-name=multistart
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --time=00:10:00
set -euo pipefail

# One rank a node, with a thread for each CPU. Nodes may differ in speed.
srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${MAPOPT:-mapopt}" \
    multistart griewank --dim 8 --bounds -28:28 --starts "${1:-5000000}" --time 9m \
    -o "multistart-$SLURM_JOB_ID.json" --report "multistart-$SLURM_JOB_ID.html"
