# The tests link these objects, to reach what the shared library hides.
add_library(mapopt_objects OBJECT)
mapopt_compile_settings(mapopt_objects)
set_target_properties(mapopt_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(mapopt_objects PUBLIC . ../include)
target_compile_definitions(mapopt_objects PRIVATE MO_VERSION="${PROJECT_VERSION}")
target_link_libraries(mapopt_objects PUBLIC OpenMP::OpenMP_C Threads::Threads m)

add_subdirectory(base)
add_subdirectory(formats)
add_subdirectory(kernels)
add_subdirectory(model)
add_subdirectory(parallel)
add_subdirectory(search)
add_subdirectory(search/mapping)

add_library(mapopt SHARED)
mapopt_library(mapopt mapopt)
target_link_libraries(mapopt PRIVATE mapopt_objects)
