/* A project's server. */
#ifndef MO_GRIDSIM_SERVER_H
#define MO_GRIDSIM_SERVER_H

#include "gridsim/state.h"

/* What a client asks for. It shrinks as the scheduler fills it. */
typedef struct mo_request {
    double seconds; /* of CPU time */
    int idle_cores; /* each needs a task, whatever `seconds` says */
    int room;       /* for more tasks */
} mo_request;

/* scheduler.c: the queue, and answering requests. */
/* Sends work through mo_cores_accept. False if there was none for this host. */
bool mo_server_answer(mo_grid *grid, mo_account *account, mo_request request);
/* Keeps an unserved request, to wake its host when work comes. */
void mo_server_hold(mo_account *account);
void mo_server_offer(mo_grid *grid, mo_project *project);
/* Creates a replica at the queue's tail. NULL if memory ran out. */
mo_replica *mo_server_issue(mo_grid *grid, mo_workunit *workunit, bool is_retry);
/* Takes a replica out of the queue, or off the list of those in progress. */
void mo_server_unlist(mo_replica *replica);
/* Times out what is overdue. */
void mo_server_check_deadlines(mo_grid *grid, mo_project *project);
/* Whether the host has a replica of the work unit that may still count. */
bool mo_server_is_involved(const mo_workunit *workunit, const mo_account *account);

/* lifecycle.c: what becomes of replicas and work units. After any of these calls,
 * the argument may be gone. */
/* Issues the replicas that the work unit lacks, or fails it at a limit. */
void mo_server_replenish(mo_grid *grid, mo_workunit *workunit);
void mo_server_receive(mo_grid *grid, mo_replica *replica);
void mo_server_time_out(mo_grid *grid, mo_replica *replica);
/* The client dropped the replica at the server's wish. */
void mo_server_cancel(mo_grid *grid, mo_replica *replica);
/* The client dropped it and tells nobody. */
void mo_server_lose(mo_grid *grid, mo_replica *replica);
void mo_server_validate(mo_grid *grid, mo_replica *replica);
void mo_server_assimilate(mo_grid *grid, mo_workunit *workunit);

#endif
