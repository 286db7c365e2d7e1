/* The command's own use of MPI. */
#include "cli/cli.h"

#include "cli/cpus.h"

#include <mapopt/mpi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

mapopt_status cli_ranks_join(cli_context *cli, bool use_mpi)
{
    cli->rank = 0;
    if (!use_mpi)
        return MAPOPT_OK;
    int provided;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS)
        return cli_fail(cli, MAPOPT_ERROR_SYSTEM, "cannot start MPI; try --mpi off");
    MPI_Comm_rank(MPI_COMM_WORLD, &cli->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &cli->ranks);
    return mapopt_team_create(MPI_COMM_WORLD, &cli->team, &cli->error);
}

void cli_ranks_leave(cli_context *cli)
{
    int initialised;
    MPI_Initialized(&initialised);
    if (!initialised)
        return;
    mapopt_team_destroy(cli->team);
    cli->team = NULL;
    MPI_Finalize();
}

mapopt_status cli_ranks_agree(cli_context *cli, mapopt_status status)
{
    if (!cli->team || cli->failure_shared)
        return status;
    int failed = status == MAPOPT_OK ? cli->ranks : cli->rank;
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (failed == cli->ranks)
        return MAPOPT_OK;
    cli->failure_shared = true;
    cli->error.status = status;
    MPI_Bcast(&cli->error, sizeof cli->error, MPI_BYTE, failed, MPI_COMM_WORLD);
    if (failed != 0)
        cli_set_error(cli, cli->error.status, "rank %d: %s", failed, cli->error.message);
    return cli->error.status;
}

mapopt_status cli_ranks_share_text(cli_context *cli, char **text)
{
    if (!cli->team)
        return MAPOPT_OK;
    CLI_TRY(cli_ranks_agree(cli, MAPOPT_OK));
    int size = cli->rank == 0 && *text ? (int)strlen(*text) + 1 : 0;
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (size == 0)
        return MAPOPT_OK;
    if (cli->rank != 0)
        *text = malloc((size_t)size);
    CLI_TRY(cli_ranks_agree(cli, *text ? MAPOPT_OK : cli_fail_memory(cli)));
    MPI_Bcast(*text, size, MPI_CHAR, 0, MPI_COMM_WORLD);
    return MAPOPT_OK;
}

int cli_ranks_cpu_share(const cli_context *cli)
{
    cli_cpus cpus;
    int allowed = cli_cpus_allowed(&cpus);
    if (!cli->team)
        return allowed;
    enum { MAX_CPUS = 8 * sizeof cpus.sets };
    int users[MAX_CPUS];
    for (size_t cpu = 0; cpu < MAX_CPUS; cpu++)
        users[cpu] = CPU_ISSET_S(cpu, sizeof cpus.sets, cpus.sets);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Allreduce(MPI_IN_PLACE, users, MAX_CPUS, MPI_INT, MPI_SUM, node);
    MPI_Comm_free(&node);
    double share = 0;
    for (size_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof cpus.sets, cpus.sets))
            share += 1.0 / users[cpu];
    return (int)fmax(1, share + 1e-6);
}
