/* A client's CPU scheduling. Projects get cores by BOINC's priority: the least
 * recent work for its resource share, unless a deadline is in danger. */
#include "gridsim/client.h"
#include "gridsim/server.h"

#include <math.h>

static const double CREDIT_HALF_LIFE = 10 * MO_DAY;
static const double SHORTEST_TASK = 1e-6; /* so that the clock always moves */

static void queue_append(mo_replica_queue *queue, mo_replica *replica)
{
    replica->next_on_host = NULL;
    *(queue->last ? &queue->last->next_on_host : &queue->first) = replica;
    queue->last = replica;
    queue->count++;
}

mo_replica *mo_replica_queue_remove(mo_replica_queue *queue, mo_replica *previous)
{
    mo_replica **link = previous ? &previous->next_on_host : &queue->first;
    mo_replica *replica = *link;
    *link = replica->next_on_host;
    if (queue->last == replica)
        queue->last = previous;
    queue->count--;
    return replica;
}

static mo_replica *remove_task(mo_account *account, mo_replica *previous)
{
    mo_replica *task = mo_replica_queue_remove(&account->tasks, previous);
    account->backlog = account->tasks.count > 0 ? account->backlog - task->remaining : 0;
    if (account->waiting == task)
        account->waiting = task->next_on_host;
    return task;
}

static void draw_period(const mo_grid *grid, const mo_host *host)
{
    double idle = host->on;
    MO_EACH_ACCOUNT (account, host) {
        double share = host->on ? (double)account->running / host->cores : 0;
        mo_timeline_add_period(grid->timeline, host->timeline_row,
                               MO_TIMELINE_PROJECTS + account->project->index, host->updated,
                               grid->now, share);
        idle -= share;
    }
    mo_timeline_add_period(grid->timeline, host->timeline_row,
                           host->on ? MO_TIMELINE_IDLE : MO_TIMELINE_OFF, host->updated, grid->now,
                           host->on ? fmax(idle, 0) : 1);
}

void mo_cores_advance(mo_grid *grid, mo_host *host)
{
    double elapsed = grid->now - host->updated;
    if (elapsed == 0)
        return;
    if (host->timeline_row >= 0)
        draw_period(grid, host);
    double worked = host->on ? elapsed : 0;
    double decay = host->group->account_count > 1 ? exp2(-elapsed / CREDIT_HALF_LIFE) : 1;
    MO_EACH_ACCOUNT (account, host) {
        for (mo_replica *task = account->tasks.first; task != account->waiting;
             task = task->next_on_host)
            task->remaining -= worked;
        double cpu_seconds = worked * account->running;
        account->backlog -= cpu_seconds;
        account->credit = account->credit * decay + cpu_seconds;
        account->project->tallies[MAPOPT_TALLY_CPU_SECONDS] += cpu_seconds;
    }
    host->uptime += worked;
    host->updated = grid->now;
}

/* A file passes a data server, the group's link and the host's own, each in turn
 * with others, and is through when the slowest is. Returns the uptime then. */
static double transfer(mo_grid *grid, mo_account *account, double bytes, mo_station *shared_link,
                       double *own_link_ends)
{
    const mo_host *host = account->host;
    const mo_group_spec *group = host->group->spec;
    mo_project *project = account->project;
    double served = mo_station_book(&project->data_server, grid->now,
                                    bytes / project->spec->data_rate, project->spec->data_servers);
    double carried = mo_station_book(shared_link, grid->now, bytes / group->shared_bandwidth, 1);
    double own = MO_MAX(*own_link_ends, host->uptime + group->latency) + bytes / group->bandwidth;
    *own_link_ends = MO_MAX(own, host->uptime + (MO_MAX(served, carried) - grid->now));
    return *own_link_ends;
}

void mo_cores_accept(mo_grid *grid, mo_account *account, mo_replica *replica)
{
    mo_host *host = account->host;
    replica->duration = MO_MAX(replica->workunit->work / host->speed, SHORTEST_TASK);
    replica->remaining = replica->duration;
    replica->ready = transfer(grid, account, account->project->spec->input_bytes,
                              &host->group->downlink, &host->download_ends);
    queue_append(&account->tasks, replica);
    account->backlog += replica->duration;
    if (!account->waiting)
        account->waiting = replica;
    host->slice_ends = host->uptime;
}

static mo_fate draw_fate(mo_host *host)
{
    const mo_group_spec *group = host->group->spec;
    if (mo_random_unit(&host->random) < group->loss_rate)
        return MO_FATE_LOST;
    if (mo_random_unit(&host->random) < group->error_rate)
        return MO_FATE_ERROR;
    return mo_random_unit(&host->random) < group->wrong_rate ? MO_FATE_WRONG : MO_FATE_RIGHT;
}

static void finish(mo_grid *grid, mo_account *account, mo_replica *task)
{
    mo_host *host = account->host;
    task->remaining = 0;
    task->fate = draw_fate(host);
    if (task->fate == MO_FATE_LOST) {
        mo_server_lose(grid, task);
        return;
    }
    double bytes = task->fate == MO_FATE_ERROR ? 0 : account->project->spec->output_bytes;
    task->ready = transfer(grid, account, bytes, &host->group->uplink, &host->upload_ends);
    if (task->state == MO_REPLICA_IN_PROGRESS)
        task->returned = grid->now;
    queue_append(&account->outbox, task);
}

void mo_cores_collect(mo_grid *grid, mo_account *account)
{
    mo_replica *previous = NULL;
    for (mo_replica *task = account->tasks.first, *next; task != account->waiting; task = next) {
        next = task->next_on_host;
        if (task->remaining > mo_grid_slack(grid)) {
            previous = task;
            continue;
        }
        account->running--;
        finish(grid, account, remove_task(account, previous));
    }
}

static mo_replica *last_running(const mo_account *account)
{
    mo_replica *last = NULL;
    for (mo_replica *task = account->tasks.first; task != account->waiting;
         task = task->next_on_host)
        last = task;
    return last;
}

static bool has_started(const mo_replica *task)
{
    return task->remaining < task->duration;
}

void mo_cores_drop_unneeded(mo_grid *grid, mo_account *account)
{
    mo_replica *previous = last_running(account);
    for (mo_replica *task = account->waiting, *next; task; task = next) {
        next = task->next_on_host;
        if (task->workunit->state == MO_WORKUNIT_OPEN || has_started(task))
            previous = task;
        else
            mo_server_cancel(grid, remove_task(account, previous));
    }
}

/* Past its deadline, a client gives up only what it has not started. */
static void drop_overdue(mo_grid *grid, mo_account *account)
{
    while (account->waiting && !has_started(account->waiting) &&
           mo_replica_deadline(account->waiting) < grid->now)
        mo_server_lose(grid, remove_task(account, last_running(account)));
}

/* Whether, at its share of the host, the first or the last task would be late. */
static bool is_in_danger(const mo_grid *grid, const mo_account *account)
{
    const mo_host *host = account->host;
    double cores = account->share * host->cores;
    double slice = host->group->spec->client.time_slice;
    double first = account->tasks.first->remaining / MO_MIN(cores, 1) + slice;
    double last = account->backlog / cores + slice;
    double usable = 0.9 * host->on_share;
    return first > usable * (mo_replica_deadline(account->tasks.first) - grid->now) ||
           last > usable * (mo_replica_deadline(account->tasks.last) - grid->now);
}

/* The lowest goes first. Deadlines in danger map below zero, in their order. A
 * core is charged ahead, so that the cores of a host go to different projects. */
static double rank_for_core(const mo_grid *grid, const mo_account *account)
{
    if (account->host->group->account_count == 1)
        return 0;
    if (is_in_danger(grid, account))
        return -1 / mo_replica_deadline(account->waiting);
    double slice = account->host->group->spec->client.time_slice;
    return (account->credit + (account->running + 0.5) * slice) / account->share;
}

static mo_account *next_to_run(mo_grid *grid, mo_host *host)
{
    mo_account *best = NULL;
    double best_rank = INFINITY;
    MO_EACH_ACCOUNT (account, host) {
        drop_overdue(grid, account);
        if (!account->waiting || account->waiting->ready > host->uptime + mo_grid_slack(grid))
            continue;
        double rank = rank_for_core(grid, account);
        if (!best || rank < best_rank) {
            best = account;
            best_rank = rank;
        }
    }
    return best;
}

void mo_cores_assign(mo_grid *grid, mo_host *host)
{
    bool slice_is_over =
        host->group->account_count > 1 && host->slice_ends <= host->uptime + mo_grid_slack(grid);
    if (slice_is_over)
        host->slice_ends = host->uptime + host->group->spec->client.time_slice;
    int busy = 0;
    MO_EACH_ACCOUNT (account, host) {
        if (slice_is_over) {
            account->running = 0;
            account->waiting = account->tasks.first;
        }
        busy += account->running;
    }
    for (mo_account *next; busy < host->cores && (next = next_to_run(grid, host)); busy++) {
        next->running++;
        next->waiting = next->waiting->next_on_host;
    }
}

double mo_cores_next_change(const mo_grid *grid, const mo_host *host)
{
    double next = INFINITY, download = INFINITY;
    int busy = 0, projects_with_work = 0;
    MO_EACH_ACCOUNT (account, host) {
        for (mo_replica *task = account->tasks.first; task != account->waiting;
             task = task->next_on_host)
            next = MO_MIN(next, task->remaining);
        if (account->waiting && account->waiting->ready > host->uptime + mo_grid_slack(grid))
            download = MO_MIN(download, account->waiting->ready - host->uptime);
        busy += account->running;
        projects_with_work += account->tasks.count > 0;
    }
    if (projects_with_work > 1)
        next = MO_MIN(next, host->slice_ends - host->uptime);
    return busy < host->cores ? MO_MIN(next, download) : next;
}
