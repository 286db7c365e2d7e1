#include "search/mapping/settings.h"

#include "base/error.h"
#include "base/memory.h"

mapopt_status mapopt_map_settings_create(mapopt_map_settings **settings, mapopt_error *error)
{
    *settings = mo_alloc(1, sizeof **settings);
    return *settings ? MAPOPT_OK : mo_fail_memory(error);
}

void mapopt_map_settings_destroy(mapopt_map_settings *settings)
{
    free(settings);
}

void mapopt_map_settings_set_objective(mapopt_map_settings *settings, mapopt_objective objective)
{
    settings->objective = objective;
}
