/* Running a command in the foreground, as if this process were not there. */
#ifndef LAUNCH_CHILD_H
#define LAUNCH_CHILD_H

#include "cli/cli.h"

/* Passes signals on while it runs. `exit_status` is what a shell would report. */
mapopt_status child_run(cli_context *cli, char *const *words, int *exit_status);

#endif
