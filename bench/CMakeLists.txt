# Programs that the benchmark scripts drive.
pkg_check_modules(NLopt QUIET IMPORTED_TARGET nlopt)
if(NLopt_FOUND)
    mapopt_program(griewank_nlopt SOURCES griewank_nlopt.c LIBRARIES PkgConfig::NLopt m)
endif()
if(MAPOPT_WITH_MPI)
    mapopt_program(uneven_workers SOURCES uneven_workers.c LIBRARIES mapopt_mpi OpenMP::OpenMP_C m)
endif()
