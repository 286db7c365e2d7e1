/* The inside of mapopt_options and mapopt_cancel. */
#ifndef MO_PARALLEL_OPTIONS_H
#define MO_PARALLEL_OPTIONS_H

#include <mapopt/search.h>
#include <mapopt/trace.h>
#include <stdatomic.h>
#include <stdbool.h>

struct mapopt_cancel {
    atomic_bool requested;
};

enum { MO_PARAMETER_COUNT = MAPOPT_PARAMETER_GENETIC_EXCHANGES + 1 };

/* The settings of CPGSA. All zero is the default. */
typedef struct mo_search_settings {
    mapopt_method method;
    int cycles;
    double work_limit; /* of an island, in nominal seconds: for runs of equal work */
    int islands;
    bool has_target;
    int64_t target;
    bool has_parameter[MO_PARAMETER_COUNT];
    double parameters[MO_PARAMETER_COUNT];
    bool has_modifiers;
    double modifiers[MO_PARAMETER_COUNT];
} mo_search_settings;

struct mapopt_options {
    double time_limit; /* 0 for none */
    int threads;
    uint64_t seed;
    mapopt_team *team;
    mapopt_cancel *cancel;
    mapopt_progress_fn progress;
    void *progress_user;
    mo_search_settings search;
    mapopt_trace *trace;
};

/* A copy of `options`, or the defaults if it is NULL. */
mapopt_options mo_options_or_defaults(const mapopt_options *options);

#endif
