/* Reading the command line. getopt_long is not used: it takes a formula that
 * begins with a minus for options, and accepts abbreviations that a later
 * option would make ambiguous. */
#include "cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const cli_option *find_option(const cli_command *command, const char *word, size_t length)
{
    if (strcmp(word, "-h") == 0)
        return find_option(command, "--help", strlen("--help"));
    if (length == strlen("--output") && strncmp(word, "--output", length) == 0)
        return find_option(command, "-o", strlen("-o"));
    const cli_option *tables[CLI_MAX_TABLES];
    int count = cli_option_tables(command, tables);
    for (int i = 0; i < count; i++)
        for (const cli_option *option = tables[i]; option->name; option++)
            if (strlen(option->name) == length && strncmp(option->name, word, length) == 0)
                return option;
    return NULL;
}

static mapopt_status check_operand_count(cli_context *cli)
{
    const cli_command *command = cli->command;
    if (cli->operand_count < command->min_operands)
        return cli_fail_usage(cli, "%s needs %s; see 'mapopt %s --help'", command->name,
                              command->operands, command->name);
    if (cli->operand_count > command->max_operands)
        return cli_fail_usage(cli, "unexpected argument '%s'; see 'mapopt %s --help'",
                              cli->operands[command->max_operands], command->name);
    return MAPOPT_OK;
}

mapopt_status cli_parse(cli_context *cli, int count, char **words)
{
    cli->operands = calloc((size_t)count + 1, sizeof *cli->operands);
    cli->settings = calloc((size_t)count + 1, sizeof *cli->settings);
    if (!cli->operands || !cli->settings)
        return cli_fail_memory(cli);
    bool only_operands = false;
    for (int i = 0; i < count; i++) {
        char *word = words[i];
        if (!only_operands && strcmp(word, "--") == 0) {
            only_operands = true;
            continue;
        }
        size_t length = strcspn(word, "=");
        bool dashed = !only_operands && word[0] == '-' && word[1] != '\0';
        const cli_option *option = dashed ? find_option(cli->command, word, length) : NULL;
        if (!option) {
            if (dashed && (word[1] == '-' || !cli->command->minus_operands))
                return cli_fail_usage(cli, "unknown option '%.*s'; see 'mapopt %s --help'",
                                      (int)length, word, cli->command->name);
            cli->operands[cli->operand_count++] = word;
            only_operands |= cli->command->launches;
            continue;
        }
        const char *value = word[length] ? word + length + 1 : NULL;
        if (!option->value && value)
            return cli_fail_usage(cli, "%s takes no value", option->name);
        if (option->value && !value && i + 1 < count && strncmp(words[i + 1], "--", 2) != 0)
            value = words[++i];
        if (option->value && (!value || !*value))
            return cli_fail_usage(cli, "%s needs a value: %s", option->name, option->value);
        cli->settings[cli->setting_count++] = (cli_setting){option, value ? value : ""};
    }
    return check_operand_count(cli);
}

const char *cli_text(const cli_context *cli, const char *name)
{
    for (int i = cli->setting_count - 1; i >= 0; i--)
        if (strcmp(cli->settings[i].option->name, name) == 0)
            return cli->settings[i].value;
    return NULL;
}

bool cli_has(const cli_context *cli, const char *name)
{
    return cli_text(cli, name) != NULL;
}

mapopt_status cli_integer(cli_context *cli, const char *name, int64_t low, int64_t high,
                          int64_t *value)
{
    const char *text = cli_text(cli, name);
    if (!text)
        return MAPOPT_OK;
    char *end;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (*end == 'e' || *end == 'E' || *end == '.') {
        double real = strtod(text, &end);
        if (real == floor(real) && fabs(real) < 0x1p53 && strpbrk(text, "eE"))
            number = (int64_t)real;
        else
            errno = ERANGE;
    }
    if (*end || errno || number < low || number > high)
        return cli_fail_usage(cli,
                              "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                              name, low, high, text);
    *value = number;
    return MAPOPT_OK;
}

mapopt_status cli_real(cli_context *cli, const char *name, double *value)
{
    const char *text = cli_text(cli, name);
    if (!text)
        return MAPOPT_OK;
    char *end;
    double number = strtod(text, &end);
    if (*end || !isfinite(number))
        return cli_fail_usage(cli, "%s must be a number such as 0.5, not '%s'", name, text);
    *value = number;
    return MAPOPT_OK;
}

mapopt_status cli_seconds(cli_context *cli, const char *name, double *value)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 1e-3}, {"m", 60}, {"min", 60}, {"h", 3600}};
    const char *text = cli_text(cli, name);
    if (!text)
        return MAPOPT_OK;
    char *end;
    double number = strtod(text, &end);
    end += strspn(end, " ");
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        double seconds = number * units[i].seconds;
        if (strcasecmp(end, units[i].suffix) == 0 && isfinite(seconds) && seconds > 0) {
            *value = seconds;
            return MAPOPT_OK;
        }
    }
    return cli_fail_usage(cli, "%s must be a time above zero such as 2, 0.5, 500ms or 2m, not '%s'",
                          name, text);
}

mapopt_status cli_choice(cli_context *cli, const char *name, const char *const *choices, int *index)
{
    const char *text = cli_text(cli, name);
    if (!text)
        return MAPOPT_OK;
    char listed[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *index = i;
            return MAPOPT_OK;
        }
        size_t used = strlen(listed);
        const char *joint = choices[i + 1] ? ", " : " or ";
        snprintf(listed + used, sizeof listed - used, "%s%s", i ? joint : "", choices[i]);
    }
    return cli_fail_usage(cli, "%s must be %s, not '%s'", name, listed, text);
}
