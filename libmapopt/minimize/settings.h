/* The inside of the two searches' settings. */
#ifndef MO_MINIMIZE_SETTINGS_H
#define MO_MINIMIZE_SETTINGS_H

#include "minimize/objective.h"

#include <mapopt/minimize.h>

/* The number of starts of a search that only its time limit ends. */
#define MO_ENDLESS_STARTS (INT64_C(1) << 60)

enum { MO_MAX_STAGES = 54 };

struct mapopt_multistart_settings {
    int64_t starts;
    mapopt_descent descent;
    mapopt_sampling sampling;
    mapopt_sharing sharing;
    double tolerance;
    int iterations;
    int minima;
    double radius;
};

struct mapopt_refine_settings {
    double steps[MO_MAX_DIMENSIONS];
    int stages;
    int ratio;
    int regions;
    int strips;
    const char *checkpoint;
    double checkpoint_seconds;
};

/* Check `given`, which may be NULL, and copy it with the defaults filled in. The
 * grid chooses those of the steps, the stages and the ratio. */
mapopt_status mo_multistart_settle(const mapopt_multistart_settings *given, int dimensions,
                                   bool timed, mapopt_multistart_settings *settings,
                                   mapopt_error *error);
mapopt_status mo_refine_settle(const mapopt_refine_settings *given,
                               mapopt_refine_settings *settings, mapopt_error *error);

#endif
