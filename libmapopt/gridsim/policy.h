/* The places where a scheduling policy has a say. Other users' work in a shared
 * queue is always treated as under the base policy. */
#ifndef MO_GRIDSIM_POLICY_H
#define MO_GRIDSIM_POLICY_H

#include "gridsim/state.h"

/* How many candidates one search for something to copy looks at. */
enum { MO_POLICY_WINDOW = 256 };

/* Whether the rules bar the host from a lane, as things stand. */
bool mo_policy_bars(const mo_grid *grid, const mo_account *account, mo_lane lane);
/* Whether the host may have this unsent replica now. */
bool mo_policy_admits(const mo_grid *grid, const mo_account *account, const mo_replica *replica);
bool mo_policy_goes_before(const mo_grid *grid, const mo_replica *a, const mo_replica *b);
/* A work unit in progress of which the host should get a copy, or NULL. */
mo_workunit *mo_policy_choose_copy(const mo_grid *grid, const mo_account *account);
/* Queues the extra replica that v4 gives a work unit near the end. */
void mo_policy_add_spare(mo_grid *grid, mo_workunit *workunit);

/* After project->jobs_done has changed. */
void mo_policy_note_progress(mo_grid *grid, mo_project *project);
void mo_policy_note_request(const mo_grid *grid, mo_account *account);
void mo_policy_note_sending(mo_grid *grid, mo_replica *replica);
void mo_policy_note_decision(mo_workunit *workunit);
void mo_policy_note_outcome(const mo_grid *grid, const mo_replica *replica);

/* For searches; goes round. There must be a candidate. */
static inline mo_workunit *mo_policy_next_candidate(mo_candidates *candidates)
{
    if (++candidates->cursor >= candidates->count)
        candidates->cursor = 0;
    return candidates->items[candidates->cursor];
}

static inline bool mo_policy_can_add_replica(const mo_workunit *workunit)
{
    return workunit->state == MO_WORKUNIT_OPEN &&
           workunit->issued < workunit->project->spec->max_results;
}

#endif
