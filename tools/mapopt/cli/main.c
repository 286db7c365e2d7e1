/* Finds the subcommand, runs it and turns its status into an exit status. */
#include "cli/commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

static const cli_command *const commands[] = {
    &map_command,
    &profile_command,
    &run_command,
    &solve_command,
    &eval_command,
    &tune_command,
    &multistart_command,
    &refine_command,
    &simulate_command,
    &metrics_command,
    /* Ends the list. */
    NULL,
};

static void print_overview(FILE *stream)
{
    fputs("Usage: mapopt COMMAND [OPTION]...\n"
          "Rank mapping and parallel optimisation for supercomputers.\n\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
    fputs("\n'mapopt COMMAND --help' gives options and examples; --version the version.\n"
          "Exit status: 0 done, 1 failed while running, 2 bad usage or input.\n",
          stream);
}

static const cli_command *find_command(const char *name)
{
    for (const cli_command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

/* The rank that a launcher gave this process, or NULL. Batch scripts have
 * SLURM_PROCID too, so that is no sign of one. */
static const char *launcher_rank(void)
{
    const char *rank = getenv("PMIX_RANK");
    if (!rank)
        rank = getenv("PMI_RANK");
    if (!rank && getenv("OMPI_COMM_WORLD_SIZE"))
        rank = getenv("OMPI_COMM_WORLD_RANK") ? getenv("OMPI_COMM_WORLD_RANK") : "0";
    return rank;
}

static mapopt_status carry_out(cli_context *cli, int count, char **words)
{
    static const char *const mpi_modes[] = {"off", "on", "auto", NULL};
    enum { MPI_OFF, MPI_ON, MPI_AUTO };
    int mpi = MPI_AUTO;
    mapopt_status status = cli_parse(cli, count, words);
    if (status == MAPOPT_OK)
        status = cli_choice(cli, "--mpi", mpi_modes, &mpi);
    if (cli_has(cli, "--help")) {
        if (cli->rank == 0)
            cli_print_help(cli->command);
        return MAPOPT_OK;
    }
    if (cli->command->searches && !cli->command->launches)
        CLI_TRY(cli_ranks_join(cli, mpi == MPI_ON || (mpi == MPI_AUTO && launcher_rank())));
    else
        cli->rank = 0;
    status = cli_ranks_agree(cli, status);
    if (status == MAPOPT_OK && cli->command->searches)
        status = cli_start_threads(cli);
    if (status == MAPOPT_OK)
        status = cli->command->run(cli);
    if (status == MAPOPT_OK)
        status = cli_save_trace(cli);
    return cli_ranks_agree(cli, status);
}

static mapopt_status dispatch(cli_context *cli, int count, char **words)
{
    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                      strcmp(words[0], "help") == 0;
    const char *name = wants_help && count > 1 ? words[1] : words[0];
    cli->command = find_command(name);
    if (cli->command && !wants_help)
        return carry_out(cli, count - 1, words + 1);
    if (cli->command)
        cli_print_help(cli->command);
    else if (wants_help && count == 1)
        print_overview(stdout);
    else if (strcmp(name, "--version") == 0)
        printf("mapopt %s\n", mapopt_version());
    else
        return cli_fail_usage(cli, "unknown command '%s'; 'mapopt --help' lists them", name);
    return MAPOPT_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *rank = launcher_rank();
    cli_context cli = {.rank = rank ? (int)strtol(rank, NULL, 10) : 0, .ranks = 1};
    mapopt_status status = dispatch(&cli, argc - 1, argv + 1);
    cli_clear_progress(&cli);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == MAPOPT_OK)
        status = cli_fail(&cli, MAPOPT_ERROR_SYSTEM, "cannot write to standard output: %s",
                          strerror(errno));
    if (status != MAPOPT_OK && cli.rank == 0)
        fprintf(stderr, "mapopt: %s\n", cli.error.message);
    cli_end_search(&cli);
    cli_ranks_leave(&cli);
    free(cli.operands);
    free(cli.settings);
    if (status == MAPOPT_OK)
        return cli.exit_status;
    return status == MAPOPT_ERROR_ARGUMENT || status == MAPOPT_ERROR_INPUT ? EXIT_BAD_INPUT
                                                                           : EXIT_FAILED;
}
