/* A halo exchange on a periodic 2D grid, on a communicator that mapopt has reordered.
 *
 * Usage: mpirun reordered_halo [TOPOLOGY.conf]
 * It prints where each rank runs, and how much of the traffic leaves its node. */
#include <mapopt/mapopt.h>
#include <mapopt/mpi.h>
#include <stdio.h>
#include <string.h>

/* A subdomain is flat, so its north and south faces are the long ones. */
enum { SIDES = 4, LONG_FACE = 8192, SHORT_FACE = 1024 };
static const int64_t face_bytes[SIDES] = {LONG_FACE, LONG_FACE, SHORT_FACE, SHORT_FACE};

/* North, south, west and east of the subdomain that this process has in `grid`. */
static void find_neighbours(MPI_Comm grid, int neighbours[SIDES])
{
    int rank, ranks, shape[2] = {0, 0};
    MPI_Comm_rank(grid, &rank);
    MPI_Comm_size(grid, &ranks);
    MPI_Dims_create(ranks, 2, shape);
    int width = shape[1], row_start = rank - rank % width;
    neighbours[0] = (rank + ranks - width) % ranks;
    neighbours[1] = (rank + width) % ranks;
    neighbours[2] = row_start + (rank + width - 1) % width;
    neighbours[3] = row_start + (rank + 1) % width;
}

/* Each face carries its sender's host. Returns the bytes that crossed the network. */
static long long exchange_halos(MPI_Comm grid, const char *host)
{
    static char sent[LONG_FACE], received[LONG_FACE];
    snprintf(sent, sizeof sent, "%s", host);
    int neighbours[SIDES];
    find_neighbours(grid, neighbours);
    long long remote = 0;
    for (int side = 0; side < SIDES; side++) {
        int bytes = (int)face_bytes[side], opposite = side ^ 1;
        MPI_Sendrecv(sent, bytes, MPI_CHAR, neighbours[side], side, received, bytes, MPI_CHAR,
                     neighbours[opposite], side, grid, MPI_STATUS_IGNORE);
        remote += strcmp(received, host) != 0 ? bytes : 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, &remote, 1, MPI_LONG_LONG, MPI_SUM, grid);
    return remote;
}

static MPI_Comm reorder_world(const char *topology)
{
    int rank, neighbours[SIDES];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    find_neighbours(MPI_COMM_WORLD, neighbours);

    /* A work limit gives the same order in every run. NULL options would do too. */
    mapopt_options *options;
    if (mapopt_options_create(&options, NULL) == MAPOPT_OK)
        mapopt_options_set_cycles(options, 2, NULL);

    MPI_Comm grid;
    mapopt_error error;
    if (mapopt_comm_reorder(MPI_COMM_WORLD, SIDES, neighbours, face_bytes, topology, options, &grid,
                            &error) != MAPOPT_OK) {
        if (rank == 0)
            fprintf(stderr, "keeping the order: %s\n", error.message);
        MPI_Comm_dup(MPI_COMM_WORLD, &grid);
    }
    mapopt_options_destroy(options);
    return grid;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    /* Reorder first, and load the data afterwards, by the new rank. */
    MPI_Comm grid = reorder_world(argc > 1 ? argv[1] : NULL);
    int old_rank, new_rank, length;
    MPI_Comm_rank(MPI_COMM_WORLD, &old_rank);
    MPI_Comm_rank(grid, &new_rank);

    char host[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(host, &length);
    printf("rank %d was %d, on %s\n", new_rank, old_rank, host);
    long long before = exchange_halos(MPI_COMM_WORLD, host), after = exchange_halos(grid, host);
    if (new_rank == 0)
        printf("bytes between nodes: %lld before, %lld after\n", before, after);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
