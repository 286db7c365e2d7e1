#include "cpgsa_options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const cli_option cpgsa_option_table[] = {
    {"--cycles", "N",
     "work limit: with a seed, the answer is the same on\nany number of threads and ranks"},
    {"--method", "NAME", "cpgsa (default), pgsa, anneal or genetic"},
    {"--islands", "N", "populations (default: one a worker; 8 with --cycles)"},
    {"--modifiers", "FILE|none", "factors from `mapopt tune`, instead of built-in ones"},
    {"--set", "NAME=VALUE",
     "fix a parameter; may be repeated. Names: proposals,\n"
     "accepts, final_temperature, cooling, iterations,\n"
     "anneal_exchanges, crossover, mutation, migrants,\n"
     "population, genetic_exchanges"},
    {0},
};

static const char *const method_names[] = {
    [MAPOPT_METHOD_CPGSA] = "cpgsa",
    [MAPOPT_METHOD_PGSA] = "pgsa",
    [MAPOPT_METHOD_ANNEAL] = "anneal",
    [MAPOPT_METHOD_GENETIC] = "genetic",
    NULL,
};

const char *cpgsa_method_name(cli_context *cli)
{
    int method = MAPOPT_METHOD_CPGSA;
    cli_choice(cli, "--method", method_names, &method);
    return method_names[method];
}

static mapopt_status set_parameter(cli_context *cli, const char *assignment)
{
    size_t length = strcspn(assignment, "=");
    const char *number = assignment + length + (assignment[length] == '=');
    char *end;
    double value = strtod(number, &end);
    if (*end || end == number)
        return cli_fail_usage(cli, "--set needs NAME=NUMBER, such as cooling=0.9, not '%s'",
                              assignment);
    for (mapopt_parameter parameter = 0; mapopt_parameter_name(parameter); parameter++) {
        const char *name = mapopt_parameter_name(parameter);
        if (strlen(name) == length && strncasecmp(name, assignment, length) == 0)
            return mapopt_options_set_parameter(cli->options, parameter, value, &cli->error);
    }
    return cli_fail_usage(cli, "there is no parameter '%.*s'; see 'mapopt %s --help'", (int)length,
                          assignment, cli->command->name);
}

static mapopt_status read_modifiers(cli_context *cli)
{
    const char *path = cli_text(cli, "--modifiers");
    if (!path)
        return MAPOPT_OK;
    mapopt_modifiers *modifiers;
    CLI_TRY(strcasecmp(path, "none") == 0 ? mapopt_modifiers_create(&modifiers, &cli->error)
                                          : mapopt_modifiers_read(path, &modifiers, &cli->error));
    mapopt_options_set_modifiers(cli->options, modifiers);
    mapopt_modifiers_destroy(modifiers);
    return MAPOPT_OK;
}

static mapopt_status read_options(cli_context *cli)
{
    int method = MAPOPT_METHOD_CPGSA;
    int64_t cycles = 0;
    int64_t islands = 0;
    CLI_TRY(cli_choice(cli, "--method", method_names, &method));
    CLI_TRY(cli_integer(cli, "--cycles", 1, INT_MAX, &cycles));
    CLI_TRY(cli_integer(cli, "--islands", 1, 65536, &islands));
    CLI_TRY(mapopt_options_set_method(cli->options, (mapopt_method)method, &cli->error));
    CLI_TRY(mapopt_options_set_cycles(cli->options, (int)cycles, &cli->error));
    CLI_TRY(mapopt_options_set_islands(cli->options, (int)islands, &cli->error));
    for (int i = 0; i < cli->setting_count; i++)
        if (strcmp(cli->settings[i].option->name, "--set") == 0)
            CLI_TRY(set_parameter(cli, cli->settings[i].value));
    return read_modifiers(cli);
}

mapopt_status cpgsa_begin_search(cli_context *cli)
{
    CLI_TRY(cli_begin_search(cli));
    return cli_ranks_agree(cli, read_options(cli));
}
