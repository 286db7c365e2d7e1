/* Communication patterns without computation, for Open MPI and for SimGrid's SMPI.
 *
 * Usage: traffic PATTERN WIDTH BYTES STEPS
 * The ranks form a grid WIDTH wide, row by row. It prints the seconds that the steps took. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct grid {
    int ranks;
    int width;
} grid;

/* The share of BYTES that two different ranks send each other in a step. */
typedef double (*pattern)(grid shape, int a, int b);

static int is_next(int a, int b, int length)
{
    return (a + 1) % length == b || (b + 1) % length == a;
}

/* A periodic five-point stencil. */
static double halo(grid shape, int a, int b)
{
    int width = shape.width;
    if (a / width == b / width)
        return is_next(a % width, b % width, width);
    return a % width == b % width && is_next(a / width, b / width, shape.ranks / width);
}

/* A pencil FFT: all-to-all within each row, and within each column. */
static double transpose(grid shape, int a, int b)
{
    int width = shape.width;
    if (a / width == b / width)
        return 1.0 / width;
    return a % width == b % width ? (double)width / shape.ranks : 0;
}

/* The exchanges of recursive doubling. */
static double butterfly(grid shape, int a, int b)
{
    (void)shape;
    return ((a ^ b) & ((a ^ b) - 1)) == 0;
}

static double coordinate(int rank, int axis)
{
    uint32_t hash = (uint32_t)(2 * rank + axis + 1);
    for (int round = 0; round < 3; round++)
        hash = (hash ^ hash >> 15) * 2654435761U;
    return hash / 0x1p32;
}

/* An unstructured mesh whose parts are numbered without regard to place: random points in a
 * square, each with about six neighbours, the nearer ones sharing longer borders. */
static double mesh(grid shape, int a, int b)
{
    double x = coordinate(a, 0) - coordinate(b, 0), y = coordinate(a, 1) - coordinate(b, 1);
    double squared = (x * x + y * y) * shape.ranks / 2.2;
    return squared < 1 ? 1.5 - squared : 0;
}

static double all_to_all(grid shape, int a, int b)
{
    (void)a, (void)b;
    return 1.0 / shape.width;
}

static pattern find_pattern(const char *name)
{
    static const struct {
        const char *name;
        pattern share;
    } patterns[] = {{"halo", halo},
                    {"transpose", transpose},
                    {"butterfly", butterfly},
                    {"mesh", mesh},
                    {"all-to-all", all_to_all}};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (strcmp(name, patterns[i].name) == 0)
            return patterns[i].share;
    return NULL;
}

static int message_size(pattern share, grid shape, int rank, int peer, int bytes)
{
    return peer == rank ? 0 : (int)(bytes * share(shape, rank, peer));
}

static double exchange(pattern share, grid shape, int rank, int bytes, int steps)
{
    size_t total = 0;
    for (int peer = 0; peer < shape.ranks; peer++)
        total += (size_t)message_size(share, shape, rank, peer, bytes);
    char *buffer = calloc(2 * total + 1, 1);
    MPI_Request *requests = calloc(2 * (size_t)shape.ranks, sizeof(MPI_Request));
    if (!buffer || !requests)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int step = 0; step < steps; step++) {
        int count = 0;
        char *next = buffer;
        for (int peer = 0; peer < shape.ranks; peer++) {
            int size = message_size(share, shape, rank, peer, bytes);
            if (size == 0)
                continue;
            MPI_Irecv(next, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[count++]);
            MPI_Isend(next + total, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &requests[count++]);
            next += size;
        }
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    }
    double seconds = MPI_Wtime() - start;
    free(buffer);
    free(requests);
    return seconds;
}

static int positive(const char *text)
{
    long number = strtol(text, NULL, 10);
    return number > 0 && number < 1 << 30 ? (int)number : 0;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    grid shape = {.width = argc == 5 ? positive(argv[2]) : 0};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &shape.ranks);
    pattern share = shape.width && shape.ranks % shape.width == 0 ? find_pattern(argv[1]) : NULL;
    if (share) {
        double own = exchange(share, shape, rank, positive(argv[3]), positive(argv[4])), longest;
        MPI_Reduce(&own, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%.9f\n", longest);
    } else if (rank == 0) {
        fputs("Usage: traffic halo|transpose|butterfly|mesh|all-to-all WIDTH BYTES STEPS\n",
              stderr);
    }
    MPI_Finalize();
    return share ? 0 : 2;
}
