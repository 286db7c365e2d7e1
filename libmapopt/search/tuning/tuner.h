/* The inside of mapopt_tuner and mapopt_tuning. */
#ifndef MO_SEARCH_TUNING_TUNER_H
#define MO_SEARCH_TUNING_TUNER_H

#include "model/modifiers.h"

#include <mapopt/tune.h>
#include <stddef.h>

struct mapopt_tuner {
    const mapopt_qap **problems;
    int count;
    size_t capacity;
    double budget;
    int steps;
    int seeds;
    char *checkpoint;
};

struct mapopt_tuning {
    mapopt_modifiers modifiers;
    mapopt_tuning_summary summary;
};

#endif
