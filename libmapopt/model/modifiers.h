/* The inside of mapopt_modifiers. */
#ifndef MO_MODEL_MODIFIERS_H
#define MO_MODEL_MODIFIERS_H

#include <mapopt/modifiers.h>

enum { MO_MODIFIER_COUNT = MAPOPT_PARAMETER_GENETIC_EXCHANGES + 1, MO_MAX_FACTOR = 2 };

struct mapopt_modifiers {
    /* What they were tuned for; 0 if that is not known. */
    double size;
    double budget;
    double factors[MO_MODIFIER_COUNT];
};

/* Every factor is 1. */
mapopt_modifiers mo_modifiers_neutral(void);

#endif
