/* The eleven parameters: their ranges, and how modifiers change them. */
#ifndef MO_SEARCH_PARAMETERS_H
#define MO_SEARCH_PARAMETERS_H

#include "parallel/options.h"

/* The nearest valid value. */
double mo_parameter_clamp(mapopt_parameter parameter, double value);

/* base * modifier ^ exponent for each parameter, kept within its range. */
void mo_parameters_modify(const double *base, const double *modifiers, double exponent,
                          double *modified);

#endif
