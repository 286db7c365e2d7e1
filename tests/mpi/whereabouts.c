/* Prints "at RANK HOST CPU,CPU...". Each rank sends much to the one half the job away,
 * and little to the next. */
#include <mpi.h>
#include <sched.h>
#include <stdio.h>

enum { MUCH = 100000, LITTLE = 1000 };

static void print_place(int rank)
{
    char host[MPI_MAX_PROCESSOR_NAME], cpus[8 * CPU_SETSIZE] = "";
    int length, used = 0;
    MPI_Get_processor_name(host, &length);
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &mask))
            used += sprintf(cpus + used, used ? ",%d" : "%d", cpu);
    printf("at %d %s %s\n", rank, host, cpus);
}

static void shift(int rank, int ranks, int step, int bytes)
{
    static char message[MUCH];
    MPI_Sendrecv_replace(message, bytes, MPI_CHAR, (rank + step) % ranks, 0,
                         (rank + ranks - step) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    shift(rank, ranks, ranks / 2, MUCH);
    shift(rank, ranks, 1, LITTLE);
    print_place(rank);
    MPI_Finalize();
    return 0;
}
