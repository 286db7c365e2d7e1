/* Searching on several MPI ranks. Link with libmapopt_mpi.
 *
 * The caller initialises and finalises MPI. With more than one thread it needs
 * MPI_THREAD_FUNNELED: only the thread that starts a search calls MPI. */
#ifndef MAPOPT_MPI_H
#define MAPOPT_MPI_H

#include <mapopt/options.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both are collective. The team duplicates `communicator`, and serves one
 * search at a time. */
MAPOPT_API mapopt_status mapopt_team_create(MPI_Comm communicator, mapopt_team **team,
                                            mapopt_error *error);
MAPOPT_API void mapopt_team_destroy(mapopt_team *team);

#ifdef __cplusplus
}
#endif

#endif
