#include "launch/command.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BINDER "mapopt-bind"

/* Linux allows a word 128 KiB, and a command line as little as 2 MiB. */
enum { RANKS_PER_WORD = 4096, MAX_BOUND_RANKS = 1 << 17, ENTRY_SIZE = sizeof "131072/131072," };

/* It is installed beside this program. */
static bool find_binder(char path[PATH_MAX])
{
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof BINDER);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (slash)
        memcpy(slash + 1, BINDER, sizeof BINDER);
    return slash && access(path, X_OK) == 0;
}

static bool can_bind(cli_context *cli, const launcher_line *line, const map_job *job,
                     char binder[PATH_MAX])
{
    const char *rival = line->option[LAUNCHER_BINDS];
    if (cli_has(cli, "--no-bind"))
        return false;
    if (rival)
        cli_note(cli, "leaving the cores to %s, because of %.*s", line->words[0],
                 (int)strcspn(rival, "="), rival);
    else if (mapopt_graph_ranks(job->graph) > MAX_BOUND_RANKS)
        cli_note(cli, "leaving the cores to %s, as there are over %d ranks", line->words[0],
                 MAX_BOUND_RANKS);
    else if (!find_binder(binder))
        cli_note(cli, "leaving the cores to %s, as " BINDER " is not beside mapopt",
                 line->words[0]);
    else
        return true;
    return false;
}

/* Numbers each node's occupied slots, in `parts`, and counts them. */
static void number_parts(const map_job *job, int *parts, int *node_ranks)
{
    const int *slots = mapopt_mapping_slots(job->placed);
    for (int rank = 0; rank < mapopt_mapping_ranks(job->placed); rank++)
        parts[slots[rank]] = 1;
    for (int slot = 0; slot < mapopt_machine_slots(job->machine); slot++)
        if (parts[slot])
            parts[slot] = node_ranks[mapopt_machine_slot_node(job->machine, slot)]++;
}

/* Each rank's "part/parts" of its node's CPUs. */
static void add_shares(const map_job *job, word_list *command)
{
    int *parts = calloc((size_t)mapopt_machine_slots(job->machine), sizeof *parts);
    int *node_ranks = calloc((size_t)mapopt_machine_nodes(job->machine), sizeof *node_ranks);
    char *word = calloc(RANKS_PER_WORD, ENTRY_SIZE);
    if (parts && node_ranks && word) {
        number_parts(job, parts, node_ranks);
        int ranks = mapopt_mapping_ranks(job->placed), used = 0;
        for (int rank = 0; rank < ranks; rank++) {
            int slot = mapopt_mapping_slots(job->placed)[rank];
            used += sprintf(word + used, used ? ",%d/%d" : "%d/%d", parts[slot],
                            node_ranks[mapopt_machine_slot_node(job->machine, slot)]);
            if ((rank + 1) % RANKS_PER_WORD == 0 || rank + 1 == ranks) {
                words_add(command, word);
                used = 0;
            }
        }
    } else {
        command->failed = true;
    }
    free(parts);
    free(node_ranks);
    free(word);
}

mapopt_status launch_command_build(cli_context *cli, const launcher_line *line, const map_job *job,
                                   const char *hostfile, word_list *command)
{
    char binder[PATH_MAX];
    bool binds = can_bind(cli, line, job, binder);
    words_add(command, line->words[0]);
    words_add_all(command, line->launcher->follow_hostfile);
    words_add(command, hostfile);
    if (binds)
        words_add_all(command, line->launcher->leave_unbound);
    for (int i = 1; i < line->program; i++)
        words_add(command, line->words[i]);
    if (binds) {
        words_add(command, binder);
        words_add(command, line->launcher->rank_variable);
        add_shares(job, command);
        words_add(command, "--");
    }
    words_add_all(command, (const char *const *)line->words + line->program);
    return command->failed ? cli_fail_memory(cli) : MAPOPT_OK;
}
