# MPI programs that the Python drivers launch.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
mapopt_program(whereabouts SOURCES whereabouts.c LIBRARIES MPI::MPI_C)
mapopt_program(reorder_probe SOURCES reorder_probe.c LIBRARIES mapopt_mpi)
set_target_properties(reorder_probe PROPERTIES ENABLE_EXPORTS ON)
