/* Results: on standard output, and in files. */
#include "cli/cli.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void cli_print(cli_context *cli, const char *format, ...)
{
    if (cli->rank != 0 || cli_has(cli, "--json") || cli_has(cli, "--quiet"))
        return;
    cli_clear_progress(cli);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

mapopt_status cli_print_json(cli_context *cli, json_t *result)
{
    if (!result)
        return cli_fail_memory(cli);
    if (cli->rank == 0 && cli_has(cli, "--json")) {
        cli_clear_progress(cli);
        json_dumpf(result, stdout, 0);
        putchar('\n');
    }
    json_decref(result);
    return MAPOPT_OK;
}

json_t *cli_json_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *cli_json_integers(const int *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; array && i < count; i++) {
        if (json_array_append_new(array, json_integer(values[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static int writability(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0) {
        if (S_ISDIR(file.st_mode))
            return EISDIR;
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT)
        return errno;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return access(dirname(copy), W_OK | X_OK) == 0 ? 0 : errno;
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return second && stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* --start is not among them: continuing a solution in place is the usual way. */
static bool is_an_input(const cli_context *cli, const char *path)
{
    static const char *const options[] = {"--graph", "--machine", "--modifiers"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (is_same_file(path, cli_text(cli, options[i])))
            return true;
    for (int i = 0; i < cli->operand_count; i++)
        if (is_same_file(path, cli->operands[i]))
            return true;
    return false;
}

mapopt_status cli_check_writable(cli_context *cli, const char *name)
{
    const char *path = cli_text(cli, name);
    if (path && is_an_input(cli, path))
        return cli_fail_usage(cli, "%s is an input, and %s would overwrite it", path, name);
    int code = path && cli->rank == 0 ? writability(path) : 0;
    return code ? cli_fail_usage(cli, "%s: cannot write: %s", path, strerror(code)) : MAPOPT_OK;
}
