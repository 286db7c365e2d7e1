/* The CPUs that this process may run on. */
#ifndef CLI_CPUS_H
#define CLI_CPUS_H

#include <sched.h>

/* Room for 8,192 CPUs; one cpu_set_t holds 1,024. */
typedef struct cli_cpus {
    cpu_set_t sets[8];
} cli_cpus;

/* Returns their number. */
int cli_cpus_allowed(cli_cpus *cpus);
/* Undoes what OMP_PROC_BIND did to this thread, for the sake of a program that it starts. */
void cli_cpus_unbind(void);

/* Starts OpenMP's threads, each on another CPU, and leaves them unbound. Linux puts
 * a new thread beside its creator, where the two can spin on each other for longer
 * than a short search lasts. */
void cli_cpus_start_threads(int threads);

#endif
