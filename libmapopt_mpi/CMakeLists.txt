add_library(mapopt_mpi SHARED
    reorder.c
    seating.c
    team.c
    # libmapopt hides these, so this library has its own copy.
    ../libmapopt/base/error.c
    ../libmapopt/base/memory.c
    ../libmapopt/base/number.c
)
mapopt_library(mapopt_mpi mpi)
target_include_directories(mapopt_mpi PRIVATE ../libmapopt)
target_link_libraries(mapopt_mpi PUBLIC mapopt MPI::MPI_C PRIVATE m)
