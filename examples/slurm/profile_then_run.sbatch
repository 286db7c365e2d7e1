#!/bin/bash
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=32
#SBATCH --time=01:00:00
#
# Usage: sbatch profile_then_run.sbatch PROGRAM [ARGUMENT]...
# The first job records who talks to whom, in a short run; every job then uses the record.
# SHORT_RUN holds the arguments of that run, which needs the same number of ranks.
set -euo pipefail

profile=profile-$(basename "$1")-$SLURM_NTASKS
if [[ ! -e $profile/prof.0.prof ]]; then
    read -ra short_run <<<"${SHORT_RUN:-}"
    mapopt profile -o "$profile" -- srun "$1" "${short_run[@]}" >"$profile.log"
fi
mapopt run --graph "$profile" -- srun "$@"
