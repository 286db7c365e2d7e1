/* Usage: griewank_nlopt DIMENSIONS SECONDS PAIRS SEED
 * Multistart with NLopt's L-BFGS on Griewank's function, for continuous.py. Descents
 * end at a projected gradient of 1e-6. With 0 PAIRS, NLopt chooses its storage. */
#include <math.h>
#include <nlopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_DIMENSIONS = 64, STARTS_PER_CLOCK_READ = 100 };
static const double BOUND = 28;

typedef struct search {
    nlopt_opt optimiser;
    double inverse_roots[MAX_DIMENSIONS];
    double lowest; /* in this descent */
    long evaluations;
} search;

static double griewank(unsigned dimensions, const double *x, double *gradient, void *context)
{
    search *s = context;
    double sines[MAX_DIMENSIONS];
    double cosines[MAX_DIMENSIONS];
    double squares = 0;
    double product = 1;
    for (unsigned i = 0; i < dimensions; i++) {
        sincos(x[i] * s->inverse_roots[i], &sines[i], &cosines[i]);
        squares += x[i] * x[i];
        product *= cosines[i];
    }
    double projected = 0;
    for (unsigned i = 0; gradient && i < dimensions; i++) {
        gradient[i] = x[i] / 2000 + product / cosines[i] * sines[i] * s->inverse_roots[i];
        if (fabs(x[i]) < BOUND || x[i] * gradient[i] > 0)
            projected += gradient[i] * gradient[i];
    }
    if (gradient && projected <= 1e-12)
        nlopt_force_stop(s->optimiser);
    double value = 1 + squares / 4000 - product;
    s->lowest = value < s->lowest ? value : s->lowest;
    s->evaluations++;
    return value;
}

static double descend(search *s, unsigned dimensions)
{
    double x[MAX_DIMENSIONS];
    double value;
    for (unsigned i = 0; i < dimensions; i++)
        x[i] = BOUND * (2 * drand48() - 1);
    s->lowest = INFINITY;
    nlopt_optimize(s->optimiser, x, &value);
    return s->lowest;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
    unsigned dimensions = argc == 5 ? strtoul(argv[1], NULL, 10) : 0;
    if (dimensions < 1 || dimensions > MAX_DIMENSIONS) {
        fputs("Usage: griewank_nlopt DIMENSIONS SECONDS PAIRS SEED\n", stderr);
        return 2;
    }
    search s = {.optimiser = nlopt_create(NLOPT_LD_LBFGS, dimensions)};
    for (unsigned i = 0; i < dimensions; i++)
        s.inverse_roots[i] = 1 / sqrt(i + 1);
    nlopt_set_min_objective(s.optimiser, griewank, &s);
    nlopt_set_lower_bounds1(s.optimiser, -BOUND);
    nlopt_set_upper_bounds1(s.optimiser, BOUND);
    nlopt_set_vector_storage(s.optimiser, strtoul(argv[3], NULL, 10));

    srand48(strtol(argv[4], NULL, 10));
    long starts = 0;
    long hits = 0;
    double started = now();
    for (double end = started + strtod(argv[2], NULL); now() < end;)
        for (int i = 0; i < STARTS_PER_CLOCK_READ; i++, starts++)
            hits += descend(&s, dimensions) < 1e-8;
    printf("{\"starts\": %ld, \"hits\": %ld, \"evaluations\": %ld, \"seconds\": %.6f}\n", starts,
           hits, s.evaluations, now() - started);
    nlopt_destroy(s.optimiser);
    return 0;
}
