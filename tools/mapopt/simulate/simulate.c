/* mapopt simulate: a run on a volunteer desktop grid. */
#include "simulate/simulate.h"

#include "cli/commands.h"

static mapopt_status check_options(cli_context *cli)
{
    if (cli_has(cli, "--compare") && cli_has(cli, "--policy"))
        return cli_fail_usage(cli, "--compare takes --policies, not --policy");
    if (!cli_has(cli, "--compare") && (cli_has(cli, "--policies") || cli_has(cli, "--runs")))
        return cli_fail_usage(cli, "--policies and --runs need --compare");
    return cli_check_writable(cli, "--report");
}

static mapopt_status run_simulate(cli_context *cli)
{
    CLI_TRY(check_options(cli));
    mapopt_scenario *scenario;
    CLI_TRY(mapopt_scenario_read(cli->operands[0], &scenario, &cli->error));
    mapopt_status status = cli_begin_search(cli);
    if (status == MAPOPT_OK)
        status = cli_has(cli, "--compare") ? simulate_compare(cli, scenario)
                                           : simulate_single(cli, scenario);
    mapopt_scenario_destroy(scenario);
    return status;
}

static const cli_option options[] = {
    {"--policy", "NAME",
     "base, v1, v2:PERCENT, v3, v4:PERCENT, good-only or\nadaptive (default: the scenario's)"},
    {"--compare", NULL, "run several policies over many seeds, in parallel"},
    {"--policies", "NAME,...", "which to compare; the first is the baseline (default: all)"},
    {"--runs", "N", "seeds for each policy, counting from --seed (default: 30)"},
    {"--report", "FILE.html", "a page with host timelines, progress and completion times"},
    {0},
};

const cli_command simulate_command = {
    .name = "simulate",
    .summary = "Simulate a run on a volunteer desktop grid, or compare its policies",
    .operands = "SCENARIO.yaml",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .examples =
        "  mapopt simulate examples/scenarios/evolution.yaml --report run.html\n"
        "  mapopt simulate examples/scenarios/rarely-available.yaml --compare\n"
        "  mpirun -n 4 mapopt simulate grid.yaml --compare --policies v3,adaptive --runs 400\n",
    .searches = true,
    .run = run_simulate,
};
