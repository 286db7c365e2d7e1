/* In a test program that links failing_allocations, the library's allocations
 * pass through a counter, so that each can fail in turn. */
#ifndef TESTS_ALLOCATIONS_H
#define TESTS_ALLOCATIONS_H

#include <stdatomic.h>

/* How many succeed before one fails; negative once it has, or if none shall. */
extern atomic_long allocations_left;

#endif
