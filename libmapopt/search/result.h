/* The inside of mapopt_result. */
#ifndef MO_SEARCH_RESULT_H
#define MO_SEARCH_RESULT_H

#include "parallel/options.h"

#include <stddef.h>

typedef struct mo_improvement {
    double seconds;
    int64_t cost;
} mo_improvement;

struct mapopt_result {
    int size;
    int *assignment;
    int64_t cost;
    mapopt_stop stop;
    double seconds;
    int64_t proposals;
    const char *kernel;
    double parameters[MO_PARAMETER_COUNT];
    mo_improvement *history; /* never empty */
    size_t history_count;
    size_t history_capacity;
};

/* Holds a copy of `assignment`, found at `seconds`. NULL if memory runs out. */
mapopt_result *mo_result_create(int size, const int *assignment, int64_t cost, double seconds);

/* Adds to the history, in any order; only what was the best of its time stays.
 * False if memory runs out. */
bool mo_result_record(mapopt_result *result, mo_improvement improvement);

#endif
