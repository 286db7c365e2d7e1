/* The subcommands, one file each. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/cli.h"

/* In the order of `mapopt --help`. */
extern const cli_command map_command;
extern const cli_command profile_command;
extern const cli_command run_command;
extern const cli_command solve_command;
extern const cli_command eval_command;
extern const cli_command tune_command;
extern const cli_command multistart_command;
extern const cli_command refine_command;
extern const cli_command simulate_command;
extern const cli_command metrics_command;

#endif
