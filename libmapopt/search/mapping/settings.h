/* The inside of mapopt_map_settings. */
#ifndef MO_SEARCH_MAPPING_SETTINGS_H
#define MO_SEARCH_MAPPING_SETTINGS_H

#include <mapopt/map.h>

struct mapopt_map_settings {
    mapopt_objective objective;
};

#endif
