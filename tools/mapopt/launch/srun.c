/* srun's options. It reads them with getopt_long, so letters cluster and names may be cut short. */
#include "launch/launcher.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    char letter;
    bool has_value;
    launcher_role role;
} known[] = {
    {"ntasks", 'n', true, LAUNCHER_RANKS},
    {"nodes", 'N', true, LAUNCHER_NODES},
    {"ntasks-per-node", 0, true, LAUNCHER_RANKS_PER_NODE},
    {"tasks-per-node", 0, true, LAUNCHER_RANKS_PER_NODE},
    {"cpus-per-task", 'c', true, LAUNCHER_CPUS_PER_RANK},
    {"nodelist", 'w', true, LAUNCHER_PLACES},
    {"nodefile", 'F', true, LAUNCHER_PLACES},
    {"exclude", 'x', true, LAUNCHER_PLACES},
    {"distribution", 'm', true, LAUNCHER_PLACES},
    {"relative", 'r', true, LAUNCHER_PLACES},
    {"het-group", 0, true, LAUNCHER_PLACES},
    {"jobid", 0, true, LAUNCHER_PLACES},
    {"no-allocate", 'Z', false, LAUNCHER_PLACES},
    {"spread-job", 0, false, LAUNCHER_PLACES},
    /* With these, root would read another user's graph. */
    {"uid", 0, true, LAUNCHER_PLACES},
    {"gid", 0, true, LAUNCHER_PLACES},
    {"cpu-bind", 0, true, LAUNCHER_BINDS},
    {"cpu_bind", 0, true, LAUNCHER_BINDS},
    {"hint", 0, true, LAUNCHER_BINDS},
    {"mem-bind", 0, true, LAUNCHER_BINDS},
    {"gpu-bind", 0, true, LAUNCHER_BINDS},
    /* With these, mapopt-bind cannot stand before the program. */
    {"multi-prog", 0, false, LAUNCHER_BINDS},
    {"bcast", 0, false, LAUNCHER_BINDS},
    {"container", 0, true, LAUNCHER_BINDS},
    {"container-image", 0, true, LAUNCHER_BINDS},
    {"container-name", 0, true, LAUNCHER_BINDS},
    /* Their values could pass for the program. */
    {"account", 'A', true, LAUNCHER_OTHER},
    {"chdir", 'D', true, LAUNCHER_OTHER},
    {"clusters", 'M', true, LAUNCHER_OTHER},
    {"comment", 0, true, LAUNCHER_OTHER},
    {"constraint", 'C', true, LAUNCHER_OTHER},
    {"epilog", 0, true, LAUNCHER_OTHER},
    {"error", 'e', true, LAUNCHER_OTHER},
    {"input", 'i', true, LAUNCHER_OTHER},
    {"job-name", 'J', true, LAUNCHER_OTHER},
    {"licenses", 'L', true, LAUNCHER_OTHER},
    {"mail-user", 0, true, LAUNCHER_OTHER},
    {"mapopt", 0, true, LAUNCHER_OTHER},
    {"mem", 0, true, LAUNCHER_OTHER},
    {"output", 'o', true, LAUNCHER_OTHER},
    {"partition", 'p', true, LAUNCHER_OTHER},
    {"prolog", 0, true, LAUNCHER_OTHER},
    {"qos", 'q', true, LAUNCHER_OTHER},
    {"reservation", 0, true, LAUNCHER_OTHER},
    {"task-epilog", 0, true, LAUNCHER_OTHER},
    {"task-prolog", 0, true, LAUNCHER_OTHER},
    {"wckey", 0, true, LAUNCHER_OTHER},
};
enum { KNOWN = sizeof known / sizeof *known };

static const char plain_letters[] = "EHhlOQsuVvXZ";
static const char letters_with_optional_value[] = "IKk";
static const char plain_names[] =
    "compress contiguous disable-status exact exclusive immediate kill-on-bad-exit label nice "
    "no-kill overcommit overlap oversubscribe preserve-env propagate pty quiet quit-on-interrupt "
    "resv-ports send-libs unbuffered use-min-nodes verbose x11";

/* An exact name wins. srun itself refuses a beginning that fits several. */
static int find_name(const char *name, size_t length)
{
    int found = -1;
    for (int i = 0; i < KNOWN; i++)
        if (strncmp(known[i].name, name, length) == 0 && (found < 0 || !known[i].name[length]))
            found = i;
    return found;
}

static int read_name(launcher_line *line, int at)
{
    const char *word = line->words[at], *name = word + 2;
    size_t length = strcspn(name, "=");
    if (launcher_lists(plain_names, name, length))
        return 1;
    int i = find_name(name, length);
    if (i < 0)
        return name[length] ? 1 : launcher_guess_width(line, at);
    launcher_record(line, known[i].role, word,
                    name[length] ? name + length + 1 : line->words[at + 1]);
    return known[i].has_value && !name[length] ? 2 : 1;
}

static int read_letters(launcher_line *line, int at)
{
    const char *word = line->words[at];
    for (const char *letter = word + 1; *letter; letter++) {
        for (int i = 0; i < KNOWN; i++)
            if (known[i].letter == *letter)
                launcher_record(line, known[i].role, word,
                                letter[1] ? letter + 1 : line->words[at + 1]);
        if (!strchr(plain_letters, *letter))
            return letter[1] || strchr(letters_with_optional_value, *letter) ? 1 : 2;
    }
    return 1;
}

static int read_option(launcher_line *line, int at)
{
    return line->words[at][1] == '-' ? read_name(line, at) : read_letters(line, at);
}

static void read_environment(launcher_line *line)
{
    launcher_record_variable(line, LAUNCHER_PLACES, "SLURM_HOSTFILE");
    launcher_record_variable(line, LAUNCHER_BINDS, "SLURM_HINT");
    launcher_record_variable(line, LAUNCHER_BINDS, "SLURM_BCAST");
    launcher_record_variable(line, LAUNCHER_BINDS, "SLURM_CONTAINER");
    /* Inside a step, this variable only reports that step's binding. */
    if (!getenv("SLURM_CPU_BIND_TYPE"))
        launcher_record_variable(line, LAUNCHER_BINDS, "SLURM_CPU_BIND");
    launcher_record_variable(line, LAUNCHER_CPUS_PER_RANK, "SRUN_CPUS_PER_TASK");
}

const launcher srun_launcher = {
    .read_option = read_option,
    .read_environment = read_environment,
    .follow_hostfile = (const char *const[]){"--distribution=arbitrary", "--nodelist", NULL},
    .leave_unbound = (const char *const[]){"--cpu-bind=none", NULL},
    .rank_variable = "SLURM_PROCID",
};
