/* Which options a subcommand takes, and its --help. */
#include "cli/cli.h"

#include <string.h>

enum { HELP_COLUMN = 26 };

static const cli_option output_table[] = {{"-o", "FILE", NULL}, {0}};

static const cli_option general_table[] = {
    {"--json", NULL, "print the result as JSON"},
    {"--quiet", NULL, "print no summary, notes or progress"},
    {"--help", NULL, "print this text"},
    {0},
};

int cli_option_tables(const cli_command *command, const cli_option *tables[CLI_MAX_TABLES])
{
    int count = 0;
    if (command->options)
        tables[count++] = command->options;
    if (command->shared_options)
        tables[count++] = command->shared_options;
    if (command->searches)
        tables[count++] = cli_search_table;
    if (command->output_help)
        tables[count++] = output_table;
    tables[count++] = general_table;
    return count;
}

static void print_option(const cli_option *option, const char *help)
{
    int column = printf("  %s %s", option->name, option->value ? option->value : "");
    if (column >= HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    while (*help) {
        int length = (int)strcspn(help, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, help);
        help += length + (help[length] == '\n');
        column = 0;
    }
}

void cli_print_help(const cli_command *command)
{
    printf("Usage: mapopt %s [OPTION]... %s\n%s.\n\nOptions:\n", command->name, command->operands,
           command->summary);
    const cli_option *tables[CLI_MAX_TABLES];
    int count = cli_option_tables(command, tables);
    for (int i = 0; i < count; i++)
        for (const cli_option *option = tables[i]; option->name; option++)
            print_option(option, option->help ? option->help : command->output_help);
    printf("\nExamples:\n%s", command->examples);
}
