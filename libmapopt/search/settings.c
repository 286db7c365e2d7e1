/* The setters of CPGSA's options. */
#include "base/error.h"
#include "model/modifiers.h"
#include "parallel/options.h"

#include <string.h>

enum { MAX_ISLANDS = 65536 };

mapopt_status mapopt_options_set_method(mapopt_options *options, mapopt_method method,
                                        mapopt_error *error)
{
    if ((unsigned)method > MAPOPT_METHOD_GENETIC)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT, "there is no method %d", (int)method);
    options->search.method = method;
    return MAPOPT_OK;
}

mapopt_status mapopt_options_set_cycles(mapopt_options *options, int cycles, mapopt_error *error)
{
    if (cycles < 0)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT, "the number of cycles cannot be %d", cycles);
    options->search.cycles = cycles;
    return MAPOPT_OK;
}

mapopt_status mapopt_options_set_islands(mapopt_options *options, int islands, mapopt_error *error)
{
    if (islands < 0 || islands > MAX_ISLANDS)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT,
                       "the number of islands must be from 0 to %d, not %d", MAX_ISLANDS, islands);
    options->search.islands = islands;
    return MAPOPT_OK;
}

void mapopt_options_set_target(mapopt_options *options, int64_t cost)
{
    options->search.has_target = cost != INT64_MIN;
    options->search.target = cost;
}

void mapopt_options_set_modifiers(mapopt_options *options, const mapopt_modifiers *modifiers)
{
    _Static_assert(sizeof options->search.modifiers == sizeof modifiers->factors, "one each");
    options->search.has_modifiers = modifiers != NULL;
    if (modifiers)
        memcpy(options->search.modifiers, modifiers->factors, sizeof modifiers->factors);
}
