/* The client on a host. A host has one pending event, at the first moment when
 * anything is due on it; nothing is polled. */
#ifndef MO_GRIDSIM_CLIENT_H
#define MO_GRIDSIM_CLIENT_H

#include "gridsim/state.h"

/* client.c: talking to servers. */
void mo_client_wake(mo_grid *grid, mo_host *host);
/* Replaces the host's pending event. */
void mo_client_wake_at(mo_grid *grid, mo_host *host, double time);

/* cores.c: running tasks. */
/* Brings the host's tasks and clocks up to the present. */
void mo_cores_advance(mo_grid *grid, mo_host *host);
/* Takes a replica from the server and starts its download. */
void mo_cores_accept(mo_grid *grid, mo_account *account, mo_replica *replica);
/* Moves finished tasks to the outbox and starts their uploads. */
void mo_cores_collect(mo_grid *grid, mo_account *account);
/* Gives up the tasks that have not started and that the server no longer needs. */
void mo_cores_drop_unneeded(mo_grid *grid, mo_account *account);
/* Decides which tasks run. */
void mo_cores_assign(mo_grid *grid, mo_host *host);
/* Seconds until a task, a download or the time slice ends, if the host stays on. */
double mo_cores_next_change(const mo_grid *grid, const mo_host *host);

/* Takes off the one after `previous`, or the first if that is NULL. */
mo_replica *mo_replica_queue_remove(mo_replica_queue *queue, mo_replica *previous);

#define MO_EACH_ACCOUNT(account, host)                                                             \
    for (mo_account *account = (host)->accounts; /* NOLINT(bugprone-macro-parentheses) */          \
         (account) < (host)->accounts + (host)->group->account_count; (account)++)

#endif
