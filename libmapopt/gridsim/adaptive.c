#include "gridsim/adaptive.h"

#include "gridsim/policy.h"
#include "gridsim/server.h"

#include <math.h>

/* What remains of old evidence at each new result, for a host and for the grid. */
static const float HOST_MEMORY = 0.95F, GRID_MEMORY = 0.995F;
/* The share of requests that come from hosts called quick. */
static const double QUICK_QUANTILE = 0.3;
/* A host this many times slower than a quick one is always good enough. */
static const double TOLERANCE = 2;
/* A replica is expected to stay out for at least this share of its age. */
static const double OVERDUE = 0.5;
/* A copy must be this many times sooner. Lower values buy time with wasted work. */
static const double ADVANTAGE = 1.5;
/* A task gets a copy only if it would outlast the rest of the generation by this
 * factor, and if its chain ends no sooner than this share of the last one. */
static const double STRAGGLING = 1.5, CRITICAL = 0.9;

/* Beyond what the quorum needs; overdue replicas are not counted. */
enum { MAX_COPIES = 2 };

static double mean_work(const mo_account *account)
{
    return account->project->spec->workload.mean_work;
}

/* What one more task would take on a host that is always on and as fast as its
 * benchmark. The tasks that run now are taken as half done. */
static double nominal_seconds(const mo_account *account)
{
    const mo_host *host = account->host;
    int owed = account->reputation.owed;
    double ahead = owed < host->cores ? 0 : (double)owed / host->cores - 0.5;
    return (ahead + 1) * mean_work(account) / host->benchmark;
}

/* How many times longer than that the host has taken. The grid's mean
 * counts as one more result, so a host with a short record is
 * taken to be like the others. */
static double stretch(const mo_account *account)
{
    const mo_reputation *own = &account->reputation, *all = &account->project->experience.everyone;
    double usual = all->nominal > 0 ? all->turnaround / all->nominal : 1;
    double prior = mean_work(account) / account->host->benchmark;
    return (own->turnaround + usual * prior) / (own->nominal + prior);
}

static double success_rate(const mo_account *account)
{
    const mo_reputation *own = &account->reputation, *all = &account->project->experience.everyone;
    double usual = (all->successes + 1) / (all->successes + all->failures + 1);
    return (own->successes + usual) / (own->successes + own->failures + 1);
}

/* The time that it costs to get a valid result from this host. */
static double delivery_seconds(const mo_account *account)
{
    return nominal_seconds(account) * stretch(account) / success_rate(account);
}

/* How long the grid needs for the rest of the generation. Until then, a slow
 * host holds up nobody. */
static double drain_seconds(const mo_project *project)
{
    double replicas = (double)(project->jobs - project->jobs_done) * project->spec->replicas;
    return replicas * project->spec->workload.mean_work / project->experience.capacity;
}

bool mo_adaptive_admits(const mo_grid *grid, const mo_account *account)
{
    mo_experience *experience = &account->project->experience;
    experience->withheld_since = fmin(experience->withheld_since, grid->now);
    /* The longer no quick host comes, the slower a host will do. */
    double waited = grid->now - experience->withheld_since;
    return delivery_seconds(account) <=
           fmax(drain_seconds(account->project), TOLERANCE * experience->quick_seconds) + waited;
}

static double predicted_seconds(const mo_replica *replica)
{
    return replica->nominal_seconds * stretch(replica->account);
}

/* On and off periods have long tails: the longer a replica has been out, the
 * longer it is likely to stay. A failure means another try. */
static double remaining_seconds(const mo_grid *grid, const mo_replica *replica)
{
    const mo_account *account = replica->account;
    double age = grid->now - replica->sent;
    double remaining = fmax(predicted_seconds(replica) - age, OVERDUE * age);
    double retry = TOLERANCE * account->project->experience.quick_seconds;
    return remaining + (1 - success_rate(account)) * retry;
}

/* When the quorum should be complete; 0 if the work unit should get no copy. */
static double seconds_to_quorum(const mo_grid *grid, const mo_workunit *workunit)
{
    enum { MAX_OUT = 8 };
    double sorted[MAX_OUT];
    int out = 0, on_time = 0, returned = 0;
    for (const mo_replica *replica = workunit->replicas; replica; replica = replica->sibling) {
        if (replica->state == MO_REPLICA_UNSENT || out == MAX_OUT)
            return 0;
        returned += replica->state == MO_REPLICA_VALIDATING || replica->state == MO_REPLICA_PENDING;
        if (replica->state != MO_REPLICA_IN_PROGRESS)
            continue;
        on_time += grid->now - replica->sent < predicted_seconds(replica);
        sorted[out] = remaining_seconds(grid, replica);
        for (int i = out++; i > 0 && sorted[i] < sorted[i - 1]; i--)
            MO_SWAP(double, sorted[i], sorted[i - 1]);
    }
    int lacking = MO_MAX(workunit->project->spec->quorum - returned, 1);
    return out >= lacking && out < MAX_OUT && on_time < lacking + MAX_COPIES ? sorted[lacking - 1]
                                                                             : 0;
}

/* A large grid makes so many requests that a glance at each will do, unless the
 * queue is dry and the last search saw something that this host would beat. */
static size_t search_length(const mo_project *project, double worthwhile)
{
    enum { GLANCE = 8 };
    if (project->candidates.count <= MO_POLICY_WINDOW)
        return project->candidates.count;
    bool promising = project->lanes[MO_LANE_FIRST].count == 0 &&
                     project->experience.longest_seconds > worthwhile;
    return promising ? MO_POLICY_WINDOW : GLANCE;
}

/* Of the tasks that this host would deliver much sooner, the one whose chain is
 * expected to end last, if that is among the chains that hold up the generation. */
mo_workunit *mo_adaptive_choose_copy(const mo_grid *grid, const mo_account *account)
{
    mo_project *project = account->project;
    double worthwhile =
        fmax(ADVANTAGE * delivery_seconds(account), STRAGGLING * drain_seconds(project));
    if (worthwhile > project->spec->deadline)
        return NULL;
    mo_workunit *chosen = NULL;
    double chosen_end = 0, last_end = 0, longest = 0;
    for (size_t left = search_length(project, worthwhile); left > 0; left--) {
        mo_workunit *workunit = mo_policy_next_candidate(&project->candidates);
        if (!mo_policy_can_add_replica(workunit))
            continue;
        double seconds = seconds_to_quorum(grid, workunit);
        double end =
            seconds + (workunit->steps - 1 - workunit->step) * project->experience.job_seconds;
        longest = fmax(longest, seconds);
        last_end = fmax(last_end, end);
        if (seconds > worthwhile && end > chosen_end && !mo_server_is_involved(workunit, account)) {
            chosen = workunit;
            chosen_end = end;
        }
    }
    project->experience.longest_seconds = longest;
    return chosen_end >= CRITICAL * last_end ? chosen : NULL;
}

static void update_capacity(mo_account *account)
{
    const mo_host *host = account->host;
    float capacity =
        (float)(host->cores * host->benchmark * success_rate(account) / stretch(account));
    account->project->experience.capacity += (double)capacity - account->reputation.capacity;
    account->reputation.capacity = capacity;
}

/* quick_seconds follows a quantile: it steps down or up by amounts that balance there. */
void mo_adaptive_note_request(mo_account *account)
{
    const double step = 0.1;
    update_capacity(account);
    double seconds = delivery_seconds(account);
    double *quick = &account->project->experience.quick_seconds;
    if (*quick == 0)
        *quick = seconds;
    *quick *= 1 + step * (QUICK_QUANTILE - (seconds < *quick));
}

void mo_adaptive_note_sending(mo_replica *replica)
{
    const mo_account *account = replica->account;
    replica->nominal_seconds = (float)nominal_seconds(account);
    if (!replica->workunit->from_stock)
        account->project->experience.withheld_since = NAN;
}

static void learn(mo_reputation *reputation, const mo_replica *replica, float memory)
{
    bool succeeded = replica->outcome == MO_OUTCOME_OK || replica->outcome == MO_OUTCOME_SURPLUS;
    reputation->turnaround =
        reputation->turnaround * memory + (float)(replica->returned - replica->sent);
    reputation->nominal = reputation->nominal * memory + replica->nominal_seconds;
    reputation->successes = reputation->successes * memory + (float)succeeded;
    reputation->failures = reputation->failures * memory + (float)!succeeded;
}

void mo_adaptive_note_outcome(const mo_replica *replica)
{
    if (replica->outcome == MO_OUTCOME_CANCELLED)
        return;
    mo_experience *experience = &replica->account->project->experience;
    learn(&replica->account->reputation, replica, HOST_MEMORY);
    learn(&experience->everyone, replica, GRID_MEMORY);
    update_capacity(replica->account);
    if (replica->outcome == MO_OUTCOME_OK && !replica->workunit->from_stock)
        experience->job_seconds +=
            (1 - HOST_MEMORY) * (replica->returned - replica->queued - experience->job_seconds);
}
