/* mapopt profile: record a program's graph through Open MPI's monitoring. */
#include "cli/commands.h"
#include "launch/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "prof"

/* The ranks write into `fresh`, inside `folder`, so that an earlier profile is neither
 * mistaken for this one nor lost if this one fails. */
typedef struct recording {
    const char *folder;
    char fresh[PATH_MAX + sizeof "/.recording-XXXXXX"];
} recording;

static mapopt_status fail_on(cli_context *cli, mapopt_status status, const char *path,
                             const char *action)
{
    return cli_fail(cli, status, "%s: cannot %s: %s", path, action, strerror(errno));
}

static mapopt_status make_folders(cli_context *cli, recording *record)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", record->folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    if ((mkdir(record->folder, 0777) != 0 && errno != EEXIST) || !realpath(record->folder, path))
        return fail_on(cli, MAPOPT_ERROR_ARGUMENT, record->folder, "create the folder");
    snprintf(record->fresh, sizeof record->fresh, "%s/.recording-XXXXXX", path);
    if (!mkdtemp(record->fresh))
        return fail_on(cli, MAPOPT_ERROR_ARGUMENT, record->folder, "write into the folder");
    return MAPOPT_OK;
}

static bool set_joined(const char *name, const char *first, const char *second)
{
    char *value;
    if (asprintf(&value, "%s%s", first, second) < 0)
        return false;
    bool is_set = setenv(name, value, 1) == 0;
    free(value);
    return is_set;
}

/* Variables, since they reach the ranks under srun, mpirun and any script round them. */
static bool switch_monitoring_on(const recording *record)
{
    /* A list of point-to-point layers shuts out those that it does not name. */
    const char *layers = getenv("OMPI_MCA_pml");
    if (layers && *layers && *layers != '^' && !strstr(layers, "monitoring") &&
        !set_joined("OMPI_MCA_pml", layers, ",monitoring"))
        return false;
    return setenv("OMPI_MCA_pml_monitoring_enable", "2", 1) == 0 &&
           setenv("OMPI_MCA_pml_monitoring_enable_output", "3", 1) == 0 &&
           set_joined("OMPI_MCA_pml_monitoring_filename", record->fresh, "/" PREFIX);
}

static int is_rank_file(const struct dirent *entry)
{
    return fnmatch(PREFIX ".[0-9]*.prof", entry->d_name, 0) == 0;
}

/* Moves the ranks' files into the open folder `target`, or removes them if that is -1.
 * Returns their number, or -1. */
static int move_rank_files(const char *path, int target)
{
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    int count = 0;
    for (const struct dirent *entry; count >= 0 && (entry = readdir(folder));) {
        if (!is_rank_file(entry))
            continue;
        int failed = target < 0 ? unlinkat(dirfd(folder), entry->d_name, 0)
                                : renameat(dirfd(folder), entry->d_name, target, entry->d_name);
        count = failed ? -1 : count + 1;
    }
    closedir(folder);
    return count;
}

static mapopt_status replace_earlier(cli_context *cli, const recording *record)
{
    int target = open(record->folder, O_RDONLY | O_DIRECTORY);
    bool moved = target >= 0 && move_rank_files(record->folder, -1) >= 0 &&
                 move_rank_files(record->fresh, target) >= 0;
    mapopt_status status =
        moved ? MAPOPT_OK : fail_on(cli, MAPOPT_ERROR_SYSTEM, record->folder, "store the profile");
    if (target >= 0)
        close(target);
    return status;
}

static mapopt_status read_fresh(cli_context *cli, const recording *record, mapopt_graph **graph)
{
    /* rmdir tells an empty folder from any other. */
    if (rmdir(record->fresh) == 0)
        return cli_fail(cli, MAPOPT_ERROR_SYSTEM,
                        "nothing was recorded. The program must use Open MPI and reach "
                        "MPI_Finalize, all nodes must see %s, and a '--mca pml' list must "
                        "include 'monitoring'",
                        record->folder);
    if (mapopt_graph_read(record->fresh, graph, &cli->error) != MAPOPT_OK)
        return cli_fail(cli, MAPOPT_ERROR_SYSTEM,
                        "the profile is incomplete; do all nodes see %s? %s", record->folder,
                        cli->error.message);
    return MAPOPT_OK;
}

static mapopt_status report(cli_context *cli, const recording *record, const mapopt_graph *graph)
{
    int ranks = mapopt_graph_ranks(graph);
    long long pairs = mapopt_graph_edges(graph);
    double bytes = mapopt_graph_volume(graph).value;
    cli_note(cli, "recorded %d ranks, %lld pairs and %.0f bytes in %s", ranks, pairs, bytes,
             record->folder);
    if (pairs == 0)
        cli_note(cli, "the ranks exchanged nothing, so every placement is as good as another");
    if (!cli_has(cli, "--json"))
        return MAPOPT_OK;
    return cli_print_json(cli, json_pack("{s:i, s:I, s:I}", "ranks", ranks, "edges",
                                         (json_int_t)pairs, "bytes", (json_int_t)bytes));
}

static mapopt_status record_and_keep(cli_context *cli, const recording *record)
{
    if (!switch_monitoring_on(record))
        return cli_fail_memory(cli);
    CLI_TRY(child_run(cli, cli->operands, &cli->exit_status));
    mapopt_graph *graph = NULL;
    mapopt_status status = read_fresh(cli, record, &graph);
    if (status != MAPOPT_OK && cli->exit_status != 0) {
        fprintf(stderr, "mapopt: %s ended with status %d, and no profile was recorded\n",
                cli->operands[0], cli->exit_status);
        return MAPOPT_OK;
    }
    if (status == MAPOPT_OK)
        status = replace_earlier(cli, record);
    if (status == MAPOPT_OK)
        status = report(cli, record, graph);
    mapopt_graph_destroy(graph);
    return status;
}

static mapopt_status run_profile(cli_context *cli)
{
    recording record = {.folder = cli_text(cli, "-o")};
    if (!record.folder)
        return cli_fail_usage(cli, "profile needs -o FOLDER; see 'mapopt profile --help'");
    CLI_TRY(make_folders(cli, &record));
    mapopt_status status = record_and_keep(cli, &record);
    move_rank_files(record.fresh, -1);
    rmdir(record.fresh);
    return status;
}

const cli_command profile_command = {
    .name = "profile",
    .summary = "Record which ranks of an Open MPI program exchange how much",
    .operands = "-o FOLDER -- COMMAND...",
    .min_operands = 1,
    .max_operands = INT_MAX,
    .output_help = "the folder for the profile, which all nodes must see",
    .examples = "  mapopt profile -o prof -- mpirun -n 64 ./app short-input\n"
                "  mapopt profile -o prof -- srun ./app short-input\n"
                "  mapopt run --graph prof -- srun ./app input\n",
    .launches = true,
    .run = run_profile,
};
