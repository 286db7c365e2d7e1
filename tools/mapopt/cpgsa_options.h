/* The options of the subcommands that run CPGSA. */
#ifndef CLI_CPGSA_OPTIONS_H
#define CLI_CPGSA_OPTIONS_H

#include "cli/cli.h"

extern const cli_option cpgsa_option_table[];

/* Collective. cli_begin_search, and then these options. */
mapopt_status cpgsa_begin_search(cli_context *cli);

/* The name of the method in use. */
const char *cpgsa_method_name(cli_context *cli);

#endif
