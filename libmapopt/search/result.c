#include "search/result.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

mapopt_result *mo_result_create(int size, const int *assignment, int64_t cost, double seconds)
{
    mapopt_result *result = mo_alloc(1, sizeof *result);
    if (!result)
        return NULL;
    *result = (mapopt_result){.size = size, .cost = cost, .seconds = seconds, .kernel = "none"};
    result->assignment = mo_copy(assignment, (size_t)size, sizeof *assignment);
    if (result->assignment && mo_result_record(result, (mo_improvement){seconds, cost}))
        return result;
    mapopt_result_destroy(result);
    return NULL;
}

bool mo_result_record(mapopt_result *result, mo_improvement improvement)
{
    size_t count = result->history_count;
    if (!mo_reserve(&result->history, &result->history_capacity, count + 1, sizeof improvement))
        return false;
    mo_improvement *history = result->history;
    size_t at = count;
    while (at > 0 && history[at - 1].seconds > improvement.seconds)
        at--;
    if (at > 0 && history[at - 1].cost <= improvement.cost)
        return true;
    size_t kept = at;
    while (kept < count && history[kept].cost >= improvement.cost)
        kept++;
    memmove(history + at + 1, history + kept, (count - kept) * sizeof *history);
    history[at] = improvement;
    result->history_count = at + 1 + count - kept;
    return true;
}

void mapopt_result_destroy(mapopt_result *result)
{
    if (!result)
        return;
    free(result->assignment);
    free(result->history);
    free(result);
}

int64_t mapopt_result_cost(const mapopt_result *result)
{
    return result->cost;
}

int mapopt_result_size(const mapopt_result *result)
{
    return result->size;
}

const int *mapopt_result_assignment(const mapopt_result *result)
{
    return result->assignment;
}

mapopt_stop mapopt_result_stop(const mapopt_result *result)
{
    return result->stop;
}

double mapopt_result_seconds(const mapopt_result *result)
{
    return result->seconds;
}

double mapopt_result_seconds_to_best(const mapopt_result *result)
{
    return result->history[result->history_count - 1].seconds;
}

int64_t mapopt_result_proposals(const mapopt_result *result)
{
    return result->proposals;
}

const char *mapopt_result_kernel(const mapopt_result *result)
{
    return result->kernel;
}

double mapopt_result_parameter(const mapopt_result *result, mapopt_parameter parameter)
{
    return mapopt_parameter_name(parameter) ? result->parameters[parameter] : NAN;
}

int mapopt_result_improvement(const mapopt_result *result, int index, double *seconds,
                              int64_t *cost)
{
    if (index < 0 || (size_t)index >= result->history_count)
        return 0;
    *seconds = result->history[index].seconds;
    *cost = result->history[index].cost;
    return 1;
}
