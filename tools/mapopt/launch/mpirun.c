/* The options of Open MPI's mpirun, each of which may have one dash or two. */
#include "launch/launcher.h"

#include <string.h>

static const struct {
    launcher_role role;
    int width;
    const char *names;
} known[] = {
    {LAUNCHER_RANKS, 2, "n np c"},
    {LAUNCHER_PLACES, 2,
     "map-by rank-by rankfile rf H host hostfile machinefile default-hostfile N npernode "
     "npersocket ppr app cpus-per-proc cpus-per-rank"},
    {LAUNCHER_PLACES, 1, "bynode byslot bycore pernode nolocal"},
    {LAUNCHER_BINDS, 2, "bind-to cpu-list cpu-set path"},
    {LAUNCHER_BINDS, 1, "bind-to-core bind-to-socket s preload-binary"},
    {LAUNCHER_OTHER, 2, "x am tune wd wdir prefix launch-agent debugger output-filename"},
    {LAUNCHER_OTHER, 1,
     "allow-run-as-root oversubscribe nooversubscribe use-hwthread-cpus report-bindings "
     "display-map tag-output timestamp-output merge-stderr-to-stdout q quiet v verbose"},
};

#define MCA_PREFIX "OMPI_MCA_"

static const struct {
    const char *variable;
    launcher_role role;
} parameters[] = {
    {MCA_PREFIX "rmaps", LAUNCHER_PLACES},
    {MCA_PREFIX "rmaps_base_mapping_policy", LAUNCHER_PLACES},
    {MCA_PREFIX "rmaps_base_ranking_policy", LAUNCHER_PLACES},
    {MCA_PREFIX "rmaps_rank_file_path", LAUNCHER_PLACES},
    {MCA_PREFIX "orte_rankfile", LAUNCHER_PLACES},
    {MCA_PREFIX "hwloc_base_binding_policy", LAUNCHER_BINDS},
};

static void read_parameter(launcher_line *line, const char *name)
{
    for (size_t i = 0; name && i < sizeof parameters / sizeof *parameters; i++)
        if (strcmp(name, parameters[i].variable + strlen(MCA_PREFIX)) == 0)
            launcher_record(line, parameters[i].role, name, NULL);
}

static int read_option(launcher_line *line, int at)
{
    const char *word = line->words[at], *name = word + strspn(word, "-");
    size_t length = strcspn(name, "=");
    if (launcher_lists("mca gmca omca pmixmca prtemca", name, length)) {
        read_parameter(line, line->words[at + 1]);
        return 3;
    }
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (launcher_lists(known[i].names, name, length)) {
            launcher_record(line, known[i].role, word,
                            name[length] ? name + length + 1 : line->words[at + 1]);
            return name[length] ? 1 : known[i].width;
        }
    return name[length] ? 1 : launcher_guess_width(line, at);
}

static void read_environment(launcher_line *line)
{
    for (size_t i = 0; i < sizeof parameters / sizeof *parameters; i++)
        launcher_record_variable(line, parameters[i].role, parameters[i].variable);
}

/* Only the sequential mapper follows a hostfile's order. */
const launcher mpirun_launcher = {
    .read_option = read_option,
    .read_environment = read_environment,
    .follow_hostfile = (const char *const[]){"--map-by", "seq", "--hostfile", NULL},
    .leave_unbound = (const char *const[]){"--bind-to", "none", NULL},
    .rank_variable = "OMPI_COMM_WORLD_RANK",
};
