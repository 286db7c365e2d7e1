#include "minimize/settings.h"

#include "base/memory.h"

/* 0, which asks for the default, passes too. */
static mapopt_status check_range(const char *what, double value, double low, double high,
                                 mapopt_error *error)
{
    if (value == 0 || (value >= low && value <= high))
        return MAPOPT_OK;
    return mo_fail(error, MAPOPT_ERROR_ARGUMENT, "%s must be from %.15g to %.15g, not %.15g", what,
                   low, high, value);
}

mapopt_status mapopt_multistart_settings_create(mapopt_multistart_settings **settings,
                                                mapopt_error *error)
{
    *settings = mo_alloc(1, sizeof **settings);
    return *settings ? MAPOPT_OK : mo_fail_memory(error);
}

void mapopt_multistart_settings_destroy(mapopt_multistart_settings *settings)
{
    free(settings);
}

void mapopt_multistart_set_starts(mapopt_multistart_settings *settings, int64_t starts)
{
    settings->starts = starts;
}

void mapopt_multistart_set_descent(mapopt_multistart_settings *settings, mapopt_descent descent)
{
    settings->descent = descent;
}

void mapopt_multistart_set_sampling(mapopt_multistart_settings *settings, mapopt_sampling sampling)
{
    settings->sampling = sampling;
}

void mapopt_multistart_set_sharing(mapopt_multistart_settings *settings, mapopt_sharing sharing)
{
    settings->sharing = sharing;
}

void mapopt_multistart_set_tolerance(mapopt_multistart_settings *settings, double tolerance)
{
    settings->tolerance = tolerance;
}

void mapopt_multistart_set_iterations(mapopt_multistart_settings *settings, int iterations)
{
    settings->iterations = iterations;
}

void mapopt_multistart_set_minima(mapopt_multistart_settings *settings, int count, double radius)
{
    settings->minima = count;
    settings->radius = radius;
}

mapopt_status mo_multistart_settle(const mapopt_multistart_settings *given, int dimensions,
                                   bool timed, mapopt_multistart_settings *settings,
                                   mapopt_error *error)
{
    mapopt_multistart_settings s = given ? *given : (mapopt_multistart_settings){0};
    MO_TRY(check_range("the number of starts", (double)s.starts, 1, 1e15, error));
    MO_TRY(check_range("the kind of descent", s.descent, 0, MAPOPT_DESCENT_GRADIENT, error));
    MO_TRY(check_range("the kind of sampling", s.sampling, 0, MAPOPT_SAMPLING_KRONECKER, error));
    MO_TRY(check_range("the kind of sharing", s.sharing, 0, MAPOPT_SHARING_SPEED, error));
    MO_TRY(check_range("the tolerance", s.tolerance, 1e-100, 1, error));
    MO_TRY(check_range("the number of iterations", s.iterations, 1, INT32_MAX, error));
    MO_TRY(check_range("the number of minima", s.minima, 1, 1000, error));
    MO_TRY(check_range("the radius of a minimum", s.radius, 1e-12, 1, error));
    if (s.starts == 0 && timed && s.sharing != MAPOPT_SHARING_ADAPTIVE)
        return mo_fail(
            error, MAPOPT_ERROR_ARGUMENT,
            "sharing the starts in fixed parts needs their number, not only a time limit");
    s.starts = s.starts ? s.starts : timed ? MO_ENDLESS_STARTS : 10000;
    s.tolerance = s.tolerance > 0 ? s.tolerance : 1e-6;
    s.iterations = s.iterations ? s.iterations : 1000 + 100 * dimensions;
    s.minima = s.minima ? s.minima : 10;
    s.radius = s.radius > 0 ? s.radius : 1e-3;
    *settings = s;
    return MAPOPT_OK;
}

mapopt_status mapopt_refine_settings_create(mapopt_refine_settings **settings, mapopt_error *error)
{
    *settings = mo_alloc(1, sizeof **settings);
    return *settings ? MAPOPT_OK : mo_fail_memory(error);
}

void mapopt_refine_settings_destroy(mapopt_refine_settings *settings)
{
    free(settings);
}

mapopt_status mapopt_refine_set_step(mapopt_refine_settings *settings, int variable, double step,
                                     mapopt_error *error)
{
    if (variable < MAPOPT_ALL_VARIABLES || variable >= MO_MAX_DIMENSIONS)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT, "there is no variable %d", variable);
    MO_TRY(check_range("the step", step, 1e-300, 1e100, error));
    for (int i = 0; i < MO_MAX_DIMENSIONS; i++)
        if (i == variable || variable == MAPOPT_ALL_VARIABLES)
            settings->steps[i] = step;
    return MAPOPT_OK;
}

void mapopt_refine_set_stages(mapopt_refine_settings *settings, int stages)
{
    settings->stages = stages;
}

void mapopt_refine_set_ratio(mapopt_refine_settings *settings, int ratio)
{
    settings->ratio = ratio;
}

void mapopt_refine_set_regions(mapopt_refine_settings *settings, int regions)
{
    settings->regions = regions;
}

void mapopt_refine_set_strips(mapopt_refine_settings *settings, int strips)
{
    settings->strips = strips;
}

void mapopt_refine_set_checkpoint(mapopt_refine_settings *settings, const char *path,
                                  double seconds)
{
    settings->checkpoint = path;
    settings->checkpoint_seconds = seconds;
}

mapopt_status mo_refine_settle(const mapopt_refine_settings *given,
                               mapopt_refine_settings *settings, mapopt_error *error)
{
    mapopt_refine_settings *s = settings;
    *s = given ? *given : (mapopt_refine_settings){0};
    MO_TRY(check_range("the number of stages", s->stages, 1, MO_MAX_STAGES, error));
    MO_TRY(check_range("the ratio of steps", s->ratio, 2, 1e6, error));
    MO_TRY(check_range("the number of regions", s->regions, 1, 1000, error));
    MO_TRY(check_range("the number of strips", s->strips, 1, 1e6, error));
    MO_TRY(check_range("the time between checkpoints", s->checkpoint_seconds, 1e-6, 1e9, error));
    if (s->regions && s->strips)
        return mo_fail(error, MAPOPT_ERROR_ARGUMENT, "keep either regions or a strip, not both");
    s->regions = s->strips ? 1 : s->regions ? s->regions : 32;
    s->checkpoint_seconds = s->checkpoint_seconds > 0 ? s->checkpoint_seconds : 5;
    return MAPOPT_OK;
}
