#include "search/mapping/settings.h"

#include <stddef.h>

/* The block placement, which every search starts from. */
mapopt_status mapopt_map(const mapopt_graph *graph, const mapopt_machine *machine,
                         const mapopt_map_settings *settings, const mapopt_options *options,
                         mapopt_mapping **mapping, mapopt_error *error)
{
    (void)settings;
    (void)options;
    return mapopt_mapping_create(graph, machine, NULL, mapping, error);
}
