#include "cli/cpus.h"

#include <omp.h>

int cli_cpus_allowed(cli_cpus *cpus)
{
    *cpus = (cli_cpus){0};
    sched_getaffinity(0, sizeof cpus->sets, cpus->sets);
    /* With OMP_PLACES or OMP_PROC_BIND, OpenMP has already narrowed this thread's mask. */
    for (int place = 0; place < omp_get_num_places(); place++) {
        int numbers[8 * sizeof cpus->sets];
        int count = omp_get_place_num_procs(place);
        if (count > (int)(sizeof numbers / sizeof *numbers))
            continue;
        omp_get_place_proc_ids(place, numbers);
        for (int i = 0; i < count; i++)
            CPU_SET_S((size_t)numbers[i], sizeof cpus->sets, cpus->sets);
    }
    int count = CPU_COUNT_S(sizeof cpus->sets, cpus->sets);
    return count > 0 ? count : 1;
}

void cli_cpus_unbind(void)
{
    cli_cpus cpus;
    cli_cpus_allowed(&cpus);
    sched_setaffinity(0, sizeof cpus.sets, cpus.sets);
}

static size_t allowed_cpu_after(const cli_cpus *cpus, size_t cpu, int steps)
{
    while (steps > 0) {
        cpu = (cpu + 1) % (8 * sizeof cpus->sets);
        steps -= CPU_ISSET_S(cpu, sizeof cpus->sets, cpus->sets);
    }
    return cpu;
}

void cli_cpus_start_threads(int threads)
{
    cli_cpus allowed;
    int own = sched_getcpu();
    if (threads < 2 || own < 0 || omp_get_proc_bind() != omp_proc_bind_false ||
        cli_cpus_allowed(&allowed) < threads)
        return;
#pragma omp parallel num_threads(threads)
    {
        cli_cpus one = {0};
        CPU_SET_S(allowed_cpu_after(&allowed, (size_t)own, omp_get_thread_num()), sizeof one.sets,
                  one.sets);
        if (sched_setaffinity(0, sizeof one.sets, one.sets) == 0)
            sched_setaffinity(0, sizeof allowed.sets, allowed.sets);
    }
}
