/* The books of a simulation: tallies, metrics and the trace. */
#ifndef MO_GRIDSIM_LEDGER_H
#define MO_GRIDSIM_LEDGER_H

#include "gridsim/state.h"

void mo_ledger_add_request(mo_grid *grid, const mo_account *account, bool served);
/* `failure` is NULL for a valid work unit. */
void mo_ledger_add_decision(mo_grid *grid, const mo_workunit *workunit, const char *failure);
/* Once for each work unit, when nothing more will happen to its replicas. */
void mo_ledger_add_workunit(mo_grid *grid, const mo_workunit *workunit);
/* Once for each chain, with its last work unit. */
void mo_ledger_add_chain(mo_grid *grid, const mo_workunit *last);
/* Enters everything that is still under way. */
void mo_ledger_close(mo_grid *grid);

#endif
