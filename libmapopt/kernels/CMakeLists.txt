target_sources(mapopt_objects PRIVATE
    choice.c
    product.c
    swap.c
    swap_scalar.c
)
mapopt_avx2_sources(swap_avx2.c)

if(MAPOPT_WITH_BLAS)
    # Only the serial static archive is safe inside a daemon; see doc/architecture.md.
    find_library(MAPOPT_OPENBLAS_ARCHIVE NAMES openblas-serial/libopenblas.a)
    find_path(MAPOPT_OPENBLAS_HEADERS cblas.h PATH_SUFFIXES openblas-serial)
    if(MAPOPT_OPENBLAS_ARCHIVE AND MAPOPT_OPENBLAS_HEADERS)
        target_compile_definitions(mapopt_objects PRIVATE MO_HAVE_BLAS)
        target_include_directories(mapopt_objects SYSTEM PRIVATE ${MAPOPT_OPENBLAS_HEADERS})
        target_link_libraries(mapopt_objects PUBLIC ${MAPOPT_OPENBLAS_ARCHIVE} m)
    else()
        message(WARNING "No serial static OpenBLAS (Debian: libopenblas-serial-dev), so matrix "
            "products use a plain loop. MAPOPT_OPENBLAS_ARCHIVE may name one.")
    endif()
endif()
