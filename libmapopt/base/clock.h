/* Clocks, in seconds. */
#ifndef MO_BASE_CLOCK_H
#define MO_BASE_CLOCK_H

#include <time.h>

static inline double mo_clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double mo_clock_wall(void)
{
    return mo_clock_read(CLOCK_MONOTONIC);
}

static inline double mo_clock_thread_cpu(void)
{
    return mo_clock_read(CLOCK_THREAD_CPUTIME_ID);
}

#endif
