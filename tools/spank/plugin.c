/* A SPANK plugin that gives srun, sbatch and salloc the option --mapopt=GRAPH.
 *
 * It acts inside srun alone, as the user, and leaves the work to a child process,
 * `mapopt run --print-hosts`. So Slurm's daemons load no solver and open no user's file,
 * and neither a crash nor a hang in the search can hold up a job. */
#include "common/capture.h"
#include "common/memory_file.h"

#include <slurm/spank.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

SPANK_PLUGIN(mapopt, 1)

#define HOSTFILE_VARIABLE "SLURM_HOSTFILE"

enum { MAX_OWN_WORDS = 16, DEFAULT_TIMEOUT = 60, TIMEOUT_MARGIN = 10 };

/* From plugstack.conf. */
static struct {
    const char *command;
    const char *time;
    const char *timeout;
    const char *threads;
    const char *objective;
} settings = {.command = DEFAULT_COMMAND, .threads = "1", .objective = "cost"};

static int hostfile = -1;

static void read_setting(const char *word)
{
    const struct {
        const char *key;
        const char **value;
    } keys[] = {
        {"command=", &settings.command},     {"time=", &settings.time},
        {"timeout=", &settings.timeout},     {"threads=", &settings.threads},
        {"objective=", &settings.objective},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (strncmp(word, keys[i].key, strlen(keys[i].key)) == 0) {
            *keys[i].value = word + strlen(keys[i].key);
            return;
        }
    slurm_error("mapopt: ignoring '%s' in plugstack.conf", word);
}

/* "2", "500ms" or "1m", as the command reads them; 0 if absent or wrong. */
static double seconds_in(const char *text)
{
    char *unit;
    double number = strtod(text ? text : "", &unit);
    if (!(number > 0))
        return 0;
    if (strcmp(unit, "ms") == 0)
        return number / 1000;
    return number * (*unit == 'h' ? 3600 : *unit == 'm' ? 60 : 1);
}

static double timeout_seconds(void)
{
    double timeout = seconds_in(settings.timeout), time = seconds_in(settings.time);
    if (timeout > 0)
        return timeout;
    return time > 0 ? time + TIMEOUT_MARGIN : DEFAULT_TIMEOUT;
}

/* srun's own words, each ended by a NUL: SPANK shows a plugin no option but its own. */
static char *read_command_line(size_t *size)
{
    char *line = NULL;
    FILE *source = fopen("/proc/self/cmdline", "re");
    FILE *copy = source ? open_memstream(&line, size) : NULL;
    for (int byte; copy && (byte = fgetc(source)) != EOF;)
        fputc(byte, copy);
    if (source)
        fclose(source);
    if (copy && fclose(copy) == 0 && *size > 0)
        return line;
    free(line);
    return NULL;
}

static capture_outcome ask_for_hosts(const char *graph, const char *line, size_t size, char **hosts)
{
    const char **words = calloc(MAX_OWN_WORDS + size, sizeof *words), **next = words;
    if (!words)
        return CAPTURE_NOT_STARTED;
    const char *own[] = {settings.command, "run",         "--print-hosts",
                         "--graph",        graph,         "--threads",
                         settings.threads, "--objective", settings.objective};
    next = mempcpy(next, own, sizeof own);
    if (settings.time) {
        *next++ = "--time";
        *next++ = settings.time;
    }
    *next++ = "--";
    *next++ = "srun";
    for (const char *word = line; (word += strlen(word) + 1) < line + size;)
        *next++ = word;
    capture_outcome outcome = capture_output(words, timeout_seconds(), true, hosts);
    free(words);
    return outcome;
}

static void withdraw_hostfile(void)
{
    if (hostfile < 0)
        return;
    unsetenv(HOSTFILE_VARIABLE);
    close(hostfile);
    hostfile = -1;
}

static void warn(const char *subject, const char *problem)
{
    fprintf(stderr, "mapopt: warning: keeping the default placement: %s %s\n", subject, problem);
}

static void place_ranks(const char *graph)
{
    size_t size;
    char *line = read_command_line(&size), *hosts = NULL, path[MEMORY_FILE_PATH_SIZE];
    capture_outcome outcome = line ? ask_for_hosts(graph, line, size, &hosts) : CAPTURE_NOT_STARTED;
    if (outcome != CAPTURE_DONE)
        warn(settings.command, capture_outcome_text(outcome));
    else if (!*hosts || (hostfile = memory_file_create(hosts, path)) < 0 ||
             setenv(HOSTFILE_VARIABLE, path, 1) != 0)
        warn("the hostfile", "cannot be made");
    free(hosts);
    free(line);
}

/* The only hook that runs after the option is known and before srun reads the hostfile.
 * After `sbatch --mapopt` it runs in each srun of the job, and again if that has its own. */
static int on_option(int value, const char *graph, int is_remote)
{
    (void)value;
    if (is_remote || spank_context() != S_CTX_LOCAL)
        return ESPANK_SUCCESS;
    withdraw_hostfile();
    if (!graph || strcmp(graph, "off") == 0)
        return ESPANK_SUCCESS;
    if (getuid() != geteuid() || getgid() != getegid())
        warn("srun", "has more rights than its user");
    else
        place_ranks(graph);
    return ESPANK_SUCCESS;
}

int slurm_spank_init(spank_t spank, int count, char **words)
{
    static struct spank_option option = {
        .name = "mapopt",
        .arginfo = "GRAPH",
        .usage = "place ranks that exchange much close together; GRAPH is a profile's folder, a "
                 "graph file, stencil:AxBxC, or off",
        .has_arg = 1,
        .cb = on_option,
    };
    if (spank_context() == S_CTX_LOCAL)
        for (int i = 0; i < count; i++)
            read_setting(words[i]);
    spank_option_register(spank, &option);
    return ESPANK_SUCCESS;
}

/* By now srun has read the hostfile, and its tasks must not inherit it. */
int slurm_spank_init_post_opt(spank_t spank, int count, char **words)
{
    (void)spank, (void)count, (void)words;
    withdraw_hostfile();
    return ESPANK_SUCCESS;
}
