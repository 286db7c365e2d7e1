#include "mapping/cases.h"
#include "support/allocations.h"

Test(memory, any_allocation_of_a_search_may_fail)
{
    const char *specs[] = {"tree:3x4x6", "torus:4x4x5", "tree:3x4x6"};
    mapopt_graph *graph = shuffled_stencil("stencil:8x9", 0);
    mapopt_options *options = options_for(1, 1);
    mapopt_map_settings *settings;
    assert_ok(mapopt_map_settings_create(&settings, &error), error);
    for (size_t i = 0; i < MO_COUNT(specs); i++) {
        mapopt_machine *machine = machine_from(specs[i]);
        mapopt_map_settings_set_objective(settings,
                                          i == 2 ? MAPOPT_OBJECTIVE_UPLINK : MAPOPT_OBJECTIVE_COST);
        bool failed = true;
        /* Every one at first, and then a sample, since a sanitizer's build makes thousands. */
        for (long allowed = 0; failed; allowed += 1 + allowed / 64 * allowed / 2) {
            mapopt_mapping *mapping;
            allocations_left = allowed;
            mapopt_status status = mapopt_map(graph, machine, settings, options, &mapping, &error);
            failed = atomic_exchange(&allocations_left, -1) < 0;
            cr_assert_eq(status, failed ? MAPOPT_ERROR_MEMORY : MAPOPT_OK, "allocation %ld",
                         allowed);
            cr_assert_eq(mapping == NULL, failed);
            mapopt_mapping_destroy(mapping);
        }
        mapopt_machine_destroy(machine);
    }
    mapopt_map_settings_destroy(settings);
    mapopt_options_destroy(options);
    mapopt_graph_destroy(graph);
}
