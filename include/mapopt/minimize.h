/* Global minimisation on a box: multistart descent and grid refinement.
 *
 * A search that does all its work gives the same answer on any number of threads
 * and ranks, if they use the same kernel. It only reads its settings; NULL means
 * the defaults. The structures that results point to belong to the result, and
 * may grow at the end. */
#ifndef MAPOPT_MINIMIZE_H
#define MAPOPT_MINIMIZE_H

#include <mapopt/function.h>
#include <mapopt/options.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The result of either search. */

typedef struct mapopt_optimum mapopt_optimum;

typedef struct mapopt_optimum_summary {
    mapopt_stop stop;
    double seconds;
    const char *kernel;  /* "avx2" or "scalar" */
    int64_t evaluations; /* points at which the objective was computed */
    int64_t nan_count;   /* those that gave NaN */
    int64_t descents;    /* multistart: descents that ended */
    int64_t unsettled;   /* those that ran into the iteration limit */
} mapopt_optimum_summary;

typedef struct mapopt_minimum {
    double value;
    const double *x;
    int64_t hits; /* descents that ended here */
} mapopt_minimum;

/* The best value among the first `work` starts, or points of a grid. */
typedef struct mapopt_milestone {
    int64_t work;
    double value;
} mapopt_milestone;

typedef struct mapopt_stage {
    const double *steps; /* one for each variable */
    int64_t points;
    int64_t done;
    double value; /* the best of this stage; NaN if there is none */
    int regions;
    const double *bounds; /* for each region, for each variable: low, high */
} mapopt_stage;

typedef struct mapopt_worker {
    int64_t work;   /* starts or points */
    double seconds; /* spent on them */
} mapopt_worker;

MAPOPT_API void mapopt_optimum_destroy(mapopt_optimum *optimum);
/* NaN, as is each coordinate, if every point gave NaN or the worst infinity. */
MAPOPT_API double mapopt_optimum_value(const mapopt_optimum *optimum);
MAPOPT_API const double *mapopt_optimum_x(const mapopt_optimum *optimum);
MAPOPT_API const mapopt_optimum_summary *mapopt_optimum_summarize(const mapopt_optimum *optimum);
/* Lists, from index 0; each gives NULL past its end. Multistart has distinct local
 * minima, the best first. Refinement has the stages that it began. */
MAPOPT_API const mapopt_minimum *mapopt_optimum_minimum(const mapopt_optimum *optimum, int index);
MAPOPT_API const mapopt_stage *mapopt_optimum_stage(const mapopt_optimum *optimum, int index);
MAPOPT_API const mapopt_milestone *mapopt_optimum_milestone(const mapopt_optimum *optimum,
                                                            int index);
MAPOPT_API const mapopt_worker *mapopt_optimum_worker(const mapopt_optimum *optimum, int index);

/* Multistart: a local descent from each of many starting points. */

typedef struct mapopt_multistart_settings mapopt_multistart_settings;

typedef enum mapopt_descent {
    MAPOPT_DESCENT_LBFGS = 0, /* projected L-BFGS; the default */
    MAPOPT_DESCENT_GRADIENT = 1
} mapopt_descent;

typedef enum mapopt_sampling {
    MAPOPT_SAMPLING_UNIFORM = 0,  /* the default */
    MAPOPT_SAMPLING_KRONECKER = 1 /* a low-discrepancy sequence */
} mapopt_sampling;

typedef enum mapopt_sharing {
    MAPOPT_SHARING_ADAPTIVE = 0, /* short pieces on demand, sized by present speed; the default */
    MAPOPT_SHARING_EQUAL = 1,    /* an equal part for each worker */
    MAPOPT_SHARING_QUEUE = 2,    /* many equal parts, each to the next free worker */
    MAPOPT_SHARING_SPEED = 3     /* a part for each worker, by its measured speed */
} mapopt_sharing;

MAPOPT_API mapopt_status mapopt_multistart_settings_create(mapopt_multistart_settings **settings,
                                                           mapopt_error *error);
MAPOPT_API void mapopt_multistart_settings_destroy(mapopt_multistart_settings *settings);

/* The search checks the ranges of all settings. For each, 0 is the default. */

/* Up to 1e15. Default: as many as the time limit allows, or 10,000 without one. */
MAPOPT_API void mapopt_multistart_set_starts(mapopt_multistart_settings *settings, int64_t starts);
MAPOPT_API void mapopt_multistart_set_descent(mapopt_multistart_settings *settings,
                                              mapopt_descent descent);
MAPOPT_API void mapopt_multistart_set_sampling(mapopt_multistart_settings *settings,
                                               mapopt_sampling sampling);
MAPOPT_API void mapopt_multistart_set_sharing(mapopt_multistart_settings *settings,
                                              mapopt_sharing sharing);
/* A descent ends when the norm of the projected gradient is below `tolerance`
 * (default 1e-6; times the norm at the start, if that is below 1), when no step
 * lowers the value, or after `iterations` (default 1000 + 100 a variable). */
MAPOPT_API void mapopt_multistart_set_tolerance(mapopt_multistart_settings *settings,
                                                double tolerance);
MAPOPT_API void mapopt_multistart_set_iterations(mapopt_multistart_settings *settings,
                                                 int iterations);
/* Lists up to `count` minima (default 10, at most 1000). Two are the same if each
 * coordinate is within `radius` (default 0.001) of its side of the box. */
MAPOPT_API void mapopt_multistart_set_minima(mapopt_multistart_settings *settings, int count,
                                             double radius);

MAPOPT_API mapopt_status mapopt_multistart(const mapopt_function *objective,
                                           const mapopt_multistart_settings *settings,
                                           const mapopt_options *options, mapopt_optimum **optimum,
                                           mapopt_error *error);

/* Grid refinement: each stage searches the best parts of the one before with a
 * finer step. One stage is the exhaustive search; more are a heuristic. */

typedef struct mapopt_refine_settings mapopt_refine_settings;

MAPOPT_API mapopt_status mapopt_refine_settings_create(mapopt_refine_settings **settings,
                                                       mapopt_error *error);
MAPOPT_API void mapopt_refine_settings_destroy(mapopt_refine_settings *settings);

/* The search checks the ranges of all settings. For each, 0 is the default. */

/* The last stage's step, for one variable or MAPOPT_ALL_VARIABLES. Its points are
 * low + k * step. Default: a millionth of the box's side. */
MAPOPT_API mapopt_status mapopt_refine_set_step(mapopt_refine_settings *settings, int variable,
                                                double step, mapopt_error *error);
/* Default: the fewest that keep the first stage within 4 million points. */
MAPOPT_API void mapopt_refine_set_stages(mapopt_refine_settings *settings, int stages);
/* Of one stage's step to the next, from 2 to 1,000,000. Default: 10 or less. */
MAPOPT_API void mapopt_refine_set_ratio(mapopt_refine_settings *settings, int ratio);
/* Keeps the surroundings of the best `regions` points that are not neighbours
 * (default 32, at most 1000). */
MAPOPT_API void mapopt_refine_set_regions(mapopt_refine_settings *settings, int regions);
/* Instead, cuts the area into `strips` along the first variable and keeps the best. */
MAPOPT_API void mapopt_refine_set_strips(mapopt_refine_settings *settings, int strips);
/* Rank 0 resumes from `path` if it exists, and saves to it every `seconds`
 * (default 5) and at the end. The path is borrowed; NULL removes it. */
MAPOPT_API void mapopt_refine_set_checkpoint(mapopt_refine_settings *settings, const char *path,
                                             double seconds);

MAPOPT_API mapopt_status mapopt_refine(const mapopt_function *objective,
                                       const mapopt_refine_settings *settings,
                                       const mapopt_options *options, mapopt_optimum **optimum,
                                       mapopt_error *error);

/* A forecast of mapopt_refine on M equal workers:
 * seconds = work_seconds / M + (stages - 1) * restart_seconds. It may grow at the end. */
typedef struct mapopt_forecast {
    int stages;
    int ratio;
    int workers;               /* in the trial */
    double points;             /* of all stages; regions cut by the box's edge have fewer */
    double work_seconds;       /* for those, on one worker */
    double restart_seconds;    /* between two stages; the caller may raise it */
    double exhaustive_points;  /* of one stage at the last step */
    double exhaustive_seconds; /* for those, on one worker */
} mapopt_forecast;

/* Times each stage on a sample, for about 0.2 s in all. */
MAPOPT_API mapopt_status mapopt_refine_forecast(const mapopt_function *objective,
                                                const mapopt_refine_settings *settings,
                                                const mapopt_options *options,
                                                mapopt_forecast **forecast, mapopt_error *error);
MAPOPT_API void mapopt_forecast_destroy(mapopt_forecast *forecast);
MAPOPT_API double mapopt_forecast_seconds(const mapopt_forecast *forecast, double workers);
/* The fewest workers that finish within `deadline`; infinite if no number does. */
MAPOPT_API double mapopt_forecast_workers(const mapopt_forecast *forecast, double deadline);

#ifdef __cplusplus
}
#endif

#endif
