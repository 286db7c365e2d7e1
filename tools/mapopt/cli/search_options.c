/* The options and signals that every searching subcommand shares. */
#include "cli/cli.h"

#include "cli/cpus.h"

#include <signal.h>
#include <unistd.h>

const cli_option cli_search_table[] = {
    {"--time", "SECONDS", "time limit: 2, 500ms, 2m"},
    {"--threads", "N", "threads on each rank (default: its share of the CPUs)"},
    {"--seed", "N", "seed of the random streams (default: 1)"},
    {"--trace", "FILE.csv", "record who did what and when, for 'mapopt metrics'"},
    {"--mpi", "on|off", "use MPI (default: under mpirun or srun only)"},
    {0},
};

static mapopt_cancel *volatile interrupt;

static void cancel_search(int number)
{
    (void)number;
    if (interrupt)
        mapopt_cancel_request(interrupt);
}

/* The handler stays in place: launchers and `timeout` send a signal twice. */
static mapopt_status catch_signals(cli_context *cli)
{
    mapopt_cancel *cancel;
    CLI_TRY(mapopt_cancel_create(&cancel, &cli->error));
    interrupt = cancel;
    mapopt_options_set_cancel(cli->options, cancel);
    struct sigaction action = {.sa_handler = cancel_search, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return MAPOPT_OK;
}

static void warn_if_bound_tightly(cli_context *cli, int threads)
{
    cli_cpus cpus;
    int allowed = cli_cpus_allowed(&cpus);
    if (cli->team && allowed < threads)
        cli_note(cli,
                 "this rank is bound to %d CPU%s but runs %d threads; give it more with "
                 "'mpirun --bind-to none' or 'srun --cpus-per-task=%d'",
                 allowed, allowed == 1 ? "" : "s", threads, threads);
}

static mapopt_status read_options(cli_context *cli)
{
    double seconds = 0;
    int64_t seed = 1;
    CLI_TRY(cli_seconds(cli, "--time", &seconds));
    CLI_TRY(cli_integer(cli, "--seed", 0, INT64_MAX, &seed));
    CLI_TRY(cli_check_writable(cli, "-o"));
    CLI_TRY(cli_check_writable(cli, "--trace"));

    CLI_TRY(mapopt_options_create(&cli->options, &cli->error));
    CLI_TRY(mapopt_options_set_time_limit(cli->options, seconds, &cli->error));
    CLI_TRY(mapopt_options_set_threads(cli->options, cli->threads, &cli->error));
    mapopt_options_set_seed(cli->options, (uint64_t)seed);
    mapopt_options_set_team(cli->options, cli->team);
    if (cli_has(cli, "--trace"))
        CLI_TRY(mapopt_trace_create(&cli->trace, &cli->error));
    mapopt_options_set_trace(cli->options, cli->trace);
    if (cli->rank == 0 && isatty(STDERR_FILENO) && !cli_has(cli, "--quiet"))
        mapopt_options_set_progress(cli->options, cli_show_progress, cli);
    warn_if_bound_tightly(cli, cli->threads);
    return cli->command->launches ? MAPOPT_OK : catch_signals(cli);
}

mapopt_status cli_start_threads(cli_context *cli)
{
    int64_t threads = cli_ranks_cpu_share(cli);
    CLI_TRY(cli_integer(cli, "--threads", 1, 4096, &threads));
    cli->threads = (int)threads;
    if (!cli->command->launches)
        cli_cpus_start_threads(cli->threads);
    return MAPOPT_OK;
}

mapopt_status cli_begin_search(cli_context *cli)
{
    return cli_ranks_agree(cli, read_options(cli));
}

mapopt_status cli_save_trace(cli_context *cli)
{
    if (!cli->trace || cli->rank != 0)
        return MAPOPT_OK;
    if (mapopt_trace_rows_dropped(cli->trace) > 0)
        cli_note(cli, "the trace is full: it holds the first %zu rows, and %zu were left out",
                 mapopt_trace_rows(cli->trace), mapopt_trace_rows_dropped(cli->trace));
    return mapopt_trace_write(cli->trace, cli_text(cli, "--trace"), &cli->error);
}

void cli_end_search(cli_context *cli)
{
    mapopt_cancel *cancel = interrupt;
    interrupt = NULL;
    mapopt_cancel_destroy(cancel);
    mapopt_options_destroy(cli->options);
    cli->options = NULL;
    mapopt_trace_destroy(cli->trace);
    cli->trace = NULL;
}
