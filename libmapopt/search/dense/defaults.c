/* The parameters that suit a dense problem and a budget. */
#include "search/dense/annealer.h"

#include <math.h>

void mo_dense_choose_parameters(const mo_landscape *landscape, double budget, double *parameters)
{
    const mo_dense *dense = (const mo_dense *)landscape;
    const mo_temperatures *temperatures = &dense->temperatures;
    mo_schedule unit = {
        .proposals = 1,
        .accepts = 0.05,
        .final_temperature = temperatures->frozen / temperatures->first,
    };
    unit.cooling = pow(unit.final_temperature, 1.0 / 20);
    /* More time buys longer anneals and more of them, in equal measure. */
    double sweeps = budget / landscape->sweep_work;
    double anneals = fmax(6, 0.4 * sqrt(sweeps));
    double length =
        budget / anneals / mo_anneal_work(dense, &unit, landscape->size, temperatures->first);

    parameters[MAPOPT_PARAMETER_PROPOSALS] = length * unit.proposals;
    parameters[MAPOPT_PARAMETER_ACCEPTS] = length * unit.accepts;
    parameters[MAPOPT_PARAMETER_FINAL_TEMPERATURE] = unit.final_temperature;
    parameters[MAPOPT_PARAMETER_COOLING] = unit.cooling;
    parameters[MAPOPT_PARAMETER_CROSSOVER] = 0.5;
    parameters[MAPOPT_PARAMETER_MUTATION] = 0.5;
    parameters[MAPOPT_PARAMETER_MIGRANTS] = 1;
    parameters[MAPOPT_PARAMETER_POPULATION] = fmin(0.15 * anneals, 64);
}
