/* Finding modifiers by annealing, once for a size of problem.
 *
 * A candidate is judged by solving every problem with several seeds, each for
 * the same work. The winner is then checked on seeds that had no part in the
 * choice, also at a quarter of the budget and at four times the budget. */
#ifndef MAPOPT_TUNE_H
#define MAPOPT_TUNE_H

#include <mapopt/modifiers.h>
#include <mapopt/qap.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mapopt_tuner mapopt_tuner;
typedef struct mapopt_tuning mapopt_tuning;

typedef enum mapopt_verdict {
    MAPOPT_VERDICT_UNCHECKED = 0, /* the run was stopped before the check */
    MAPOPT_VERDICT_NOISE = 1,     /* the gain is within two standard errors */
    MAPOPT_VERDICT_GAIN = 2,
    MAPOPT_VERDICT_REJECTED = 3 /* the winner hurt at some budget, so all factors are 1 */
} mapopt_verdict;

/* Owned by the tuning. It may grow at the end. */
typedef struct mapopt_tuning_summary {
    mapopt_verdict verdict;
    mapopt_stop stop;
    int steps;   /* candidates tried, those before a checkpoint included */
    int resumed; /* how many of them came from the checkpoint */
    double budget;
    double seconds;
    /* On the fresh seeds, at the budget; NaN if unchecked. */
    double cost_without; /* mean */
    double cost_with;
    double gain;       /* mean fall in cost, as a fraction */
    double gain_error; /* its standard error */
} mapopt_tuning_summary;

MAPOPT_API mapopt_status mapopt_tuner_create(mapopt_tuner **tuner, mapopt_error *error);
MAPOPT_API void mapopt_tuner_destroy(mapopt_tuner *tuner);

/* Borrows the problem. */
MAPOPT_API mapopt_status mapopt_tuner_add(mapopt_tuner *tuner, const mapopt_qap *qap,
                                          mapopt_error *error);

/* Each solve does the work that two threads would do in about this time. The
 * default, 0, means what fits the time limit, or 0.05 s without one. */
MAPOPT_API mapopt_status mapopt_tuner_set_budget(mapopt_tuner *tuner, double seconds,
                                                 mapopt_error *error);
/* Candidates to try (default 40), and seeds for each problem (default 4). */
MAPOPT_API mapopt_status mapopt_tuner_set_steps(mapopt_tuner *tuner, int steps,
                                                mapopt_error *error);
MAPOPT_API mapopt_status mapopt_tuner_set_seeds(mapopt_tuner *tuner, int seeds,
                                                mapopt_error *error);
/* Rank 0 saves its state there after each step, and resumes from it if it exists.
 * The path is copied; NULL removes it. */
MAPOPT_API mapopt_status mapopt_tuner_set_checkpoint(mapopt_tuner *tuner, const char *path,
                                                     mapopt_error *error);

/* With a set budget, and unless it is stopped, the answer is the same on any
 * number of threads and ranks. The options' CPGSA settings are not used. */
MAPOPT_API mapopt_status mapopt_tuner_run(const mapopt_tuner *tuner, const mapopt_options *options,
                                          mapopt_tuning **tuning, mapopt_error *error);

MAPOPT_API void mapopt_tuning_destroy(mapopt_tuning *tuning);
/* Both are owned by the tuning. */
MAPOPT_API const mapopt_modifiers *mapopt_tuning_modifiers(const mapopt_tuning *tuning);
MAPOPT_API const mapopt_tuning_summary *mapopt_tuning_describe(const mapopt_tuning *tuning);

#ifdef __cplusplus
}
#endif

#endif
