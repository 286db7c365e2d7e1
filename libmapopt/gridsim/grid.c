#include "gridsim/grid.h"

#include "base/error.h"
#include "gridsim/client.h"
#include "gridsim/ledger.h"
#include "gridsim/obstacles.h"
#include "gridsim/presence.h"
#include "gridsim/server.h"
#include "gridsim/workload.h"

#include <math.h>

enum { EVENTS_BETWEEN_CHECKS = 1024 };
static const double INSPECTION_SECONDS = 7 * MO_DAY;

static void set_up_projects(mo_grid *grid, mapopt_simulation *result)
{
    const mapopt_scenario *scenario = grid->scenario;
    int generation = grid->trace ? grid->trace->generations : 0;
    for (int i = 0; i < scenario->project_count; i++) {
        const mo_project_spec *spec = &scenario->projects[i];
        bool is_finite = spec->workload.generations > 0;
        grid->projects[i] = (mo_project){
            .spec = spec,
            .index = i,
            .is_measured = is_finite || !scenario->has_finite_work,
            .first_generation = generation,
            .experience = {.withheld_since = NAN},
            .tallies = result->tallies[i],
        };
        if (grid->projects[i].is_measured)
            generation += MO_MAX(spec->workload.generations, 1);
        grid->open_projects += is_finite;
    }
}

static void set_up_host(mo_grid *grid, mo_host *host, int number_in_group)
{
    const mo_group_spec *spec = host->group->spec;
    uint64_t number = (uint64_t)(host - grid->hosts), turn = (uint64_t)number_in_group;
    host->presence_random = mo_random_stream(grid->seed, 2 * number);
    host->random = mo_random_stream(grid->seed, 2 * number + 1);
    host->cores = (int)lround(mo_distribution_deal(&spec->cores, turn, &host->random));
    host->benchmark = mo_distribution_deal(&spec->speed, turn, &host->random);
    host->speed = host->benchmark / mo_distribution_deal(&spec->slowdown, turn, &host->random);
    double first_contact = spec->client.first_contact * mo_random_unit(&host->random);
    mo_account *account = host->accounts;
    for (int i = 0; i < grid->scenario->project_count; i++)
        if (spec->shares[i] > 0)
            *account++ = (mo_account){.host = host,
                                      .project = &grid->projects[i],
                                      .share = spec->shares[i],
                                      .retry_at = first_contact};
    int shown = MO_MAX(MO_TIMELINE_HOSTS / grid->scenario->group_count, 1);
    host->timeline_row = -1;
    if (grid->timeline && number_in_group < shown)
        host->timeline_row = mo_timeline_add_host(grid->timeline, spec->name, number_in_group + 1);
}

static bool set_up_hosts(mo_grid *grid)
{
    const mapopt_scenario *scenario = grid->scenario;
    size_t accounts = 0;
    for (int i = 0; i < scenario->group_count; i++) {
        mo_group *group = &grid->groups[i];
        group->spec = &scenario->groups[i];
        for (int project = 0; project < scenario->project_count; project++)
            group->account_count += group->spec->shares[project] > 0;
        accounts += (size_t)group->account_count * (size_t)group->spec->count;
    }
    mo_account *account = grid->accounts = mo_alloc(accounts, sizeof *grid->accounts);
    mo_host *host = grid->hosts = mo_alloc((size_t)scenario->hosts, sizeof *grid->hosts);
    if (!account || !host)
        return false;
    for (mo_group *group = grid->groups; group < grid->groups + scenario->group_count; group++) {
        for (int i = 0; i < group->spec->count; i++, account += group->account_count) {
            host[i] = (mo_host){.group = group, .accounts = account};
            set_up_host(grid, &host[i], i);
        }
        mo_presence_begin(host, group->spec);
        host += group->spec->count;
    }
    return true;
}

static bool set_up(mo_grid *grid, mapopt_simulation *result)
{
    const mapopt_scenario *scenario = grid->scenario;
    grid->projects = mo_alloc((size_t)scenario->project_count, sizeof *grid->projects);
    grid->groups = mo_alloc((size_t)scenario->group_count, sizeof *grid->groups);
    grid->rows = mo_alloc(MO_MAX_RESULTS, sizeof *grid->rows);
    if (!grid->projects || !grid->groups || !grid->rows ||
        (grid->timeline && !mo_timeline_begin(grid->timeline, scenario->project_count)))
        return false;
    set_up_projects(grid, result);
    return set_up_hosts(grid);
}

static void release(mo_grid *grid)
{
    mo_events_release(&grid->events);
    mo_slab_release(&grid->workunits);
    mo_slab_release(&grid->replicas);
    mo_meter_release(&grid->meter);
    for (int i = 0; grid->projects && i < grid->scenario->project_count; i++)
        free(grid->projects[i].candidates.items);
    free(grid->projects);
    free(grid->groups);
    free(grid->hosts);
    free(grid->accounts);
    free(grid->rows);
}

static void handle(mo_grid *grid, mo_event event)
{
    switch (event.ticket % MO_EVENT_KINDS) {
    case MO_EVENT_HOST:
        if (((mo_host *)event.subject)->ticket == event.ticket)
            mo_client_wake(grid, event.subject);
        break;
    case MO_EVENT_GENERATED:
        mo_server_replenish(grid, event.subject);
        break;
    case MO_EVENT_VALIDATED:
        mo_server_validate(grid, event.subject);
        break;
    case MO_EVENT_ASSIMILATED:
        mo_server_assimilate(grid, event.subject);
        break;
    case MO_EVENT_DEADLINE:
        mo_server_check_deadlines(grid, event.subject);
        break;
    case MO_EVENT_OFFER:
        mo_server_offer(grid, event.subject);
        break;
    default:
        mo_obstacles_inspect(grid);
        mo_grid_schedule(grid, grid->now + INSPECTION_SECONDS, MO_EVENT_INSPECTION, NULL);
    }
}

static double progress(const mo_grid *grid, double end)
{
    double slowest = grid->scenario->has_finite_work;
    for (int i = 0; i < grid->scenario->project_count; i++)
        if (mo_project_is_finite(&grid->projects[i]))
            slowest = fmin(slowest, mo_workload_progress(&grid->projects[i]));
    return fmax(slowest, grid->now / end);
}

static bool has_ended(const mo_grid *grid)
{
    return grid->out_of_memory || grid->obstacle->status != MAPOPT_OK ||
           (grid->scenario->has_finite_work && grid->open_projects == 0);
}

/* False if the run was told to stop. */
static bool play(mo_grid *grid, mo_run *run, int thread)
{
    const mapopt_scenario *scenario = grid->scenario;
    for (int i = 0; i < scenario->project_count; i++)
        mo_workload_begin(grid, &grid->projects[i]);
    for (int i = 0; i < scenario->hosts; i++)
        mo_client_wake_at(grid, &grid->hosts[i], 0);
    /* An inspection is always pending, so the queue is never empty. */
    mo_grid_schedule(grid, INSPECTION_SECONDS, MO_EVENT_INSPECTION, NULL);
    double end = scenario->duration > 0 ? scenario->duration : MO_HORIZON;
    for (uint64_t handled = 0; !has_ended(grid); handled++) {
        if (handled % EVENTS_BETWEEN_CHECKS == 0) {
            if (grid->timeline)
                mo_run_note_fraction(run, progress(grid, end));
            if (mo_run_should_stop(run, thread))
                return false;
        }
        mo_event event = mo_events_pop(&grid->events);
        if (event.time > end + mo_grid_slack(grid)) {
            grid->now = fmax(grid->now, end);
            break;
        }
        grid->now = event.time;
        handle(grid, event);
    }
    return true;
}

static mapopt_status conclude(mo_grid *grid, mapopt_simulation *result, mapopt_error *error)
{
    if (grid->out_of_memory)
        return mo_fail_memory(error);
    mo_ledger_close(grid);
    if (result->interrupted)
        mo_error_set(grid->obstacle, MAPOPT_ERROR_INPUT,
                     "the simulation was stopped after %.4g simulated days", grid->now / MO_DAY);
    else if (grid->obstacle->status == MAPOPT_OK)
        mo_obstacles_review(grid);
    result->seconds = grid->now;
    result->projects = grid->scenario->project_count;
    return mo_meter_finish(&grid->meter, &result->metrics, error);
}

mapopt_status mo_grid_simulate(const mo_grid_order *order, mo_run *run, int thread,
                               mapopt_simulation *result, mapopt_error *error)
{
    mo_grid grid = {
        .scenario = order->scenario,
        .policy = order->policy,
        .seed = order->seed,
        .workunits = {.size = sizeof(mo_workunit)},
        .replicas = {.size = sizeof(mo_replica)},
        .trace = order->trace,
        .timeline = order->is_alone ? &result->timeline : NULL,
        .obstacle = &result->obstacle,
    };
    grid.out_of_memory = !set_up(&grid, result);
    if (!grid.out_of_memory)
        mo_obstacles_foresee(&grid);
    if (!has_ended(&grid))
        result->interrupted = !play(&grid, run, thread);
    mapopt_status status = conclude(&grid, result, error);
    release(&grid);
    return status;
}
