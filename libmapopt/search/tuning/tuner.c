#include "search/tuning/tuner.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { MAX_PROBLEMS = 1000, MAX_SEEDS = 10000, MAX_STEPS = 1000000 };

mapopt_status mapopt_tuner_create(mapopt_tuner **tuner, mapopt_error *error)
{
    mapopt_tuner defaults = {.steps = 40, .seeds = 4};
    *tuner = mo_copy(&defaults, 1, sizeof defaults);
    return *tuner ? MAPOPT_OK : mo_fail_memory(error);
}

void mapopt_tuner_destroy(mapopt_tuner *tuner)
{
    if (!tuner)
        return;
    free(tuner->problems);
    free(tuner->checkpoint);
    free(tuner);
}

mapopt_status mapopt_tuner_add(mapopt_tuner *tuner, const mapopt_qap *qap, mapopt_error *error)
{
    if (!qap || tuner->count == MAX_PROBLEMS)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT, "a tuner takes up to %d problems, none NULL",
                       MAX_PROBLEMS);
    if (!mo_reserve(&tuner->problems, &tuner->capacity, (size_t)tuner->count + 1, sizeof(void *)))
        return mo_fail_memory(error);
    tuner->problems[tuner->count++] = qap;
    return MAPOPT_OK;
}

mapopt_status mapopt_tuner_set_budget(mapopt_tuner *tuner, double seconds, mapopt_error *error)
{
    if (!(seconds >= 0 && seconds <= 1e6))
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT,
                       "the budget must be from 0 to 1000000 seconds, not %g", seconds);
    tuner->budget = seconds;
    return MAPOPT_OK;
}

static mapopt_status set_count(int *count, int value, int highest, const char *what,
                               mapopt_error *error)
{
    if (value < 1 || value > highest)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT,
                       "the number of %s must be from 1 to %d, not %d", what, highest, value);
    *count = value;
    return MAPOPT_OK;
}

mapopt_status mapopt_tuner_set_steps(mapopt_tuner *tuner, int steps, mapopt_error *error)
{
    return set_count(&tuner->steps, steps, MAX_STEPS, "steps", error);
}

mapopt_status mapopt_tuner_set_seeds(mapopt_tuner *tuner, int seeds, mapopt_error *error)
{
    return set_count(&tuner->seeds, seeds, MAX_SEEDS, "seeds", error);
}

mapopt_status mapopt_tuner_set_checkpoint(mapopt_tuner *tuner, const char *path,
                                          mapopt_error *error)
{
    char *copy = path ? mo_copy_string(path, strlen(path)) : NULL;
    if (path && !copy)
        return mo_fail_memory(error);
    free(tuner->checkpoint);
    tuner->checkpoint = copy;
    return MAPOPT_OK;
}

void mapopt_tuning_destroy(mapopt_tuning *tuning)
{
    free(tuning);
}

const mapopt_modifiers *mapopt_tuning_modifiers(const mapopt_tuning *tuning)
{
    return &tuning->modifiers;
}

const mapopt_tuning_summary *mapopt_tuning_describe(const mapopt_tuning *tuning)
{
    return &tuning->summary;
}
