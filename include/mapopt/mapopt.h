/* The whole API but <mapopt/mpi.h>.
 *
 * Objects are opaque. What a function creates through a pointer to a pointer,
 * the caller frees with the type's _destroy, which accepts NULL. Independent
 * objects may be used from several threads at once. */
#ifndef MAPOPT_MAPOPT_H
#define MAPOPT_MAPOPT_H

#include <mapopt/file.h>
#include <mapopt/function.h>
#include <mapopt/graph.h>
#include <mapopt/machine.h>
#include <mapopt/map.h>
#include <mapopt/metrics.h>
#include <mapopt/minimize.h>
#include <mapopt/modifiers.h>
#include <mapopt/options.h>
#include <mapopt/qap.h>
#include <mapopt/search.h>
#include <mapopt/simulate.h>
#include <mapopt/status.h>
#include <mapopt/trace.h>
#include <mapopt/tune.h>

#endif
