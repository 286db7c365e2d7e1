# Each example uses the public API alone.
mapopt_program(first_mapping SOURCES first_mapping.c LIBRARIES mapopt)
mapopt_program(example_multistart SOURCES multistart.c LIBRARIES mapopt m)
mapopt_program(example_refine SOURCES refine.c LIBRARIES mapopt)
mapopt_program(mapping_daemon SOURCES mapping_daemon.c LIBRARIES mapopt Threads::Threads)
if(MAPOPT_WITH_MPI)
    mapopt_program(reordered_halo SOURCES reordered_halo.c LIBRARIES mapopt_mpi)
endif()
mapopt_program(solve_qap SOURCES solve_qap.c LIBRARIES mapopt::mapopt)
