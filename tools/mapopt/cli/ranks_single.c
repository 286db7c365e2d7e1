/* The command in a build without MPI: always one rank. */
#include "cli/cli.h"

#include "cli/cpus.h"

mapopt_status cli_ranks_join(cli_context *cli, bool use_mpi)
{
    if (use_mpi)
        return cli_fail_usage(cli, "this mapopt was built without MPI; run it without a launcher, "
                                   "or pass --mpi off to let each process search alone");
    cli->rank = 0;
    return MAPOPT_OK;
}

void cli_ranks_leave(cli_context *cli)
{
    (void)cli;
}

mapopt_status cli_ranks_agree(cli_context *cli, mapopt_status status)
{
    (void)cli;
    return status;
}

mapopt_status cli_ranks_share_text(cli_context *cli, char **text)
{
    (void)cli, (void)text;
    return MAPOPT_OK;
}

int cli_ranks_cpu_share(const cli_context *cli)
{
    (void)cli;
    cli_cpus cpus;
    return cli_cpus_allowed(&cpus);
}
