/* The inside of a node, through hwloc: this host's, an XML export, or a synthetic description. */
#include "base/memory.h"
#include "formats/source.h"
#include "model/machine.h"

#include <errno.h>
#include <hwloc.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SYNTHETIC_CPUS = 8192, MAX_XML_BYTES = 64 << 20 };

/* hwloc builds whatever a description asks for, so the product of its arities is checked first. */
static bool is_modest(const char *description)
{
    double cpus = 1;
    int nesting = 0;
    for (const char *at = description; *at; at++) {
        nesting += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        bool begins_word = at == description || strchr(": \t\n)]", at[-1]);
        if (nesting <= 0 && begins_word && strchr("+-0123456789", *at))
            cpus *= (double)strtoul(at, NULL, 0);
    }
    return cpus <= MAX_SYNTHETIC_CPUS;
}

static mapopt_status load_synthetic(hwloc_topology_t topology, const char *description,
                                    mapopt_error *error)
{
    if (!is_modest(description))
        return mo_fail(error, MAPOPT_ERROR_INPUT, "%.80s: the limit is %d CPUs in a node",
                       description, MAX_SYNTHETIC_CPUS);
    if (hwloc_topology_set_synthetic(topology, description) != 0 ||
        hwloc_topology_load(topology) != 0)
        return mo_fail(error, MAPOPT_ERROR_INPUT,
                       "%.80s: neither a file nor an hwloc description such as "
                       "'package:2 l3:4 core:8 pu:2'",
                       description);
    return MAPOPT_OK;
}

/* hwloc 2 crashes on an object that has only some of its sets, as in a file trimmed by hand. */
static bool has_whole_objects(const char *xml)
{
    static const char *const sets[] = {
        " cpuset=", " complete_cpuset=", " nodeset=", " complete_nodeset="};
    for (const char *tag = xml; (tag = strstr(tag, "<object ")); tag++) {
        size_t length = strcspn(tag + 1, "<>");
        bool has[MO_COUNT(sets)];
        for (size_t i = 0; i < MO_COUNT(sets); i++)
            has[i] = memmem(tag, length, sets[i], strlen(sets[i])) != NULL;
        if (has[0] != has[1] || has[2] != has[3])
            return false;
    }
    return true;
}

static mapopt_status load_xml(hwloc_topology_t topology, const char *path, mapopt_error *error)
{
    mo_text text;
    MO_TRY(mo_text_open(&text, path, error));
    const char *start = text.content.bytes + strspn(text.content.bytes, " \t\n");
    bool loaded = text.content.size < MAX_XML_BYTES && strstr(start, "</topology>") &&
                  has_whole_objects(start) &&
                  hwloc_topology_set_xmlbuffer(topology, start, (int)strlen(start) + 1) == 0 &&
                  hwloc_topology_load(topology) == 0;
    mo_text_close(&text);
    if (!loaded)
        return mo_fail(error, MAPOPT_ERROR_INPUT,
                       "%s: not a complete hwloc topology under 64 MiB; write one with "
                       "'lstopo node.xml'",
                       path);
    return MAPOPT_OK;
}

static mapopt_status load_this_host(hwloc_topology_t topology, mapopt_error *error)
{
#if HWLOC_API_VERSION >= 0x00020500
    /* Discovery would otherwise move the caller's thread from CPU to CPU. */
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
#endif
    if (hwloc_topology_load(topology) != 0)
        return mo_fail_errno(error, MAPOPT_ERROR_SYSTEM, "hwloc", "examine this host", errno);
    return MAPOPT_OK;
}

static mapopt_status load(hwloc_topology_t topology, const char *source, mapopt_error *error)
{
    if (!source)
        return load_this_host(topology, error);
    if (access(source, F_OK) == 0 || strpbrk(source, "./"))
        return load_xml(topology, source, error);
    return load_synthetic(topology, source, error);
}

/* In hwloc a NUMA node is no level: it hangs off the object whose cores it serves. */
static const char *level_name(hwloc_obj_t object)
{
    switch (object->type) {
    case HWLOC_OBJ_PACKAGE:
        return "sockets";
    case HWLOC_OBJ_L3CACHE:
        return object->memory_arity > 0 ? "NUMA nodes" : "L3 caches";
    case HWLOC_OBJ_L2CACHE:
        return "L2 caches";
    case HWLOC_OBJ_L1CACHE:
        return "L1 caches";
    case HWLOC_OBJ_GROUP:
        return object->memory_arity > 0 ? "NUMA nodes" : "core groups";
    default:
        return hwloc_obj_type_is_cache(object->type) ? "caches" : "dies";
    }
}

/* Tells the cores apart by their ancestors at `depth`, or the nearest above where a branch lacks
 * that level. Returns the number of groups. */
static int group_cores(hwloc_topology_t topology, int core_depth, int depth, int *groups)
{
    int count = 0;
    hwloc_obj_t previous = NULL;
    for (hwloc_obj_t core = hwloc_get_obj_by_depth(topology, core_depth, 0); core;
         core = core->next_cousin) {
        hwloc_obj_t ancestor = hwloc_get_ancestor_obj_by_depth(topology, depth, core);
        count += ancestor != previous;
        previous = ancestor;
        groups[core->logical_index] = count;
    }
    return count;
}

static mapopt_status apply(hwloc_topology_t topology, mapopt_machine *machine, mapopt_error *error)
{
    int core_depth = hwloc_get_type_depth(topology, HWLOC_OBJ_CORE);
    if (core_depth < 0)
        core_depth = hwloc_get_type_depth(topology, HWLOC_OBJ_PU);
    int cores = (int)hwloc_get_nbobjs_by_depth(topology, core_depth);
    int *groups = mo_alloc((size_t)cores, MO_MAX_INSIDE_LEVELS * sizeof *groups);
    if (!groups)
        return mo_fail_memory(error);
    const char *names[MO_MAX_INSIDE_LEVELS];
    int levels = 0, groups_above = 1;
    for (int depth = 1; depth < core_depth && levels < MO_MAX_INSIDE_LEVELS - 1; depth++) {
        int count = group_cores(topology, core_depth, depth, groups + levels * cores);
        if (count > groups_above) {
            names[levels++] = level_name(hwloc_get_obj_by_depth(topology, depth, 0));
            groups_above = count;
        }
    }
    mapopt_status status =
        mo_machine_set_inside(machine, cores, levels, groups, names, NULL, error);
    free(groups);
    return status;
}

mapopt_status mapopt_machine_read_inside(mapopt_machine *machine, const char *source,
                                         mapopt_error *error)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return mo_fail_memory(error);
    mapopt_status status = load(topology, source, error);
    if (status == MAPOPT_OK)
        status = apply(topology, machine, error);
    hwloc_topology_destroy(topology);
    return status;
}
