/* The result as JSON, which `map --score` also reads back. */
#include "map/results.h"

enum { VERSION = 1 };

static json_t *amount_json(mapopt_amount amount)
{
    return amount.is_exact ? json_integer(amount.exact) : cli_json_real(amount.value);
}

/* Takes over both, and gives NULL if either is. */
static json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *link_json(const mapopt_mapping *mapping)
{
    const char *name;
    mapopt_amount load = mapopt_mapping_busiest_link(mapping, &name);
    return json_pack("{s:s?, s:o}", "name", *name ? name : NULL, "load", amount_json(load));
}

static json_t *levels_json(const map_job *job)
{
    json_t *levels = json_array();
    for (int level = 0; level < mapopt_machine_levels(job->machine); level++) {
        json_t *row =
            json_pack("{s:s, s:f}", "name", mapopt_machine_level_name(job->machine, level),
                      "distance", mapopt_machine_level_distance(job->machine, level));
        row = with(row, "traffic", amount_json(mapopt_mapping_traffic(job->placed, level)));
        row = with(row, "default_traffic", amount_json(mapopt_mapping_traffic(job->block, level)));
        levels = append(levels, row);
    }
    return levels;
}

static json_t *host_json(const mapopt_machine *machine, int slot)
{
    return json_string(mapopt_machine_node_name(machine, mapopt_machine_slot_node(machine, slot)));
}

static json_t *cores_json(const mapopt_machine *machine, int slot)
{
    json_t *cores = json_array();
    for (int i = 0; i < mapopt_machine_cores_per_slot(machine); i++)
        cores = append(cores, json_integer(mapopt_machine_slot_core(machine, slot, i)));
    return cores;
}

static json_t *for_each_rank(const map_job *job, json_t *(*describe)(const mapopt_machine *, int))
{
    const int *slots = mapopt_mapping_slots(job->placed);
    json_t *array = json_array();
    for (int rank = 0; array && rank < mapopt_mapping_ranks(job->placed); rank++)
        array = append(array, describe(job->machine, slots[rank]));
    return array;
}

json_t *map_json(const map_job *job, bool with_cores)
{
    const mapopt_mapping *placed = job->placed;
    int ranks = mapopt_mapping_ranks(placed);
    json_t *result = with(json_object(), "version", json_integer(VERSION));
    result = with(result, "cost", amount_json(mapopt_mapping_cost(placed)));
    result = with(result, "default_cost", amount_json(mapopt_mapping_cost(job->block)));
    result = with(result, "seconds", cli_json_real(mapopt_mapping_seconds(placed)));
    result = with(result, "stop", json_string(mapopt_stop_name(mapopt_mapping_stop(placed))));
    result = with(result, "ranks", json_integer(ranks));
    result = with(result, "edges", json_integer(mapopt_graph_edges(job->graph)));
    result = with(result, "volume", amount_json(mapopt_graph_volume(job->graph)));
    result = with(result, "levels", levels_json(job));
    result = with(result, "busiest_link", link_json(placed));
    result = with(result, "default_busiest_link", link_json(job->block));
    result = with(result, "slots", cli_json_integers(mapopt_mapping_slots(placed), ranks));
    if (mapopt_machine_node_name(job->machine, 0))
        result = with(result, "hosts", for_each_rank(job, host_json));
    if (with_cores)
        result = with(result, "cores", for_each_rank(job, cores_json));
    return result;
}
