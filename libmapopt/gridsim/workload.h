/* The work generator. A task's size depends on the seed and on its place in the
 * workload alone, so every policy meets the same tasks. */
#ifndef MO_GRIDSIM_WORKLOAD_H
#define MO_GRIDSIM_WORKLOAD_H

#include "gridsim/state.h"

void mo_workload_begin(mo_grid *grid, mo_project *project);
/* Replaces a work unit that has left the stock. */
void mo_workload_restock(mo_grid *grid, mo_project *project);
/* After assimilation: the chain's next job, or the next generation. A failed work
 * unit ends its chain. */
void mo_workload_continue(mo_grid *grid, const mo_workunit *workunit);
/* From 0 to 1; for finite workloads. */
double mo_workload_progress(const mo_project *project);

#endif
