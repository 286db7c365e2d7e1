target_sources(mapopt_objects PRIVATE
    builtins.c
    expression.c
    formula.c
    gradient.c
    lexer.c
    operation.c
    parser.c
    tape.c
    tape_scalar.c
)
mapopt_avx2_sources(tape_avx2.c)

option(MAPOPT_WITH_LIBMVEC "Use glibc's vector sin, cos, exp, log and pow where it has them" ON)
if(MAPOPT_WITH_LIBMVEC)
    include(CheckLibraryExists)
    check_library_exists(mvec _ZGVdN4v_sin "" MAPOPT_LIBMVEC_FOUND)
    if(MAPOPT_LIBMVEC_FOUND)
        target_compile_definitions(mapopt_objects PRIVATE MO_HAVE_LIBMVEC)
        target_link_libraries(mapopt_objects PUBLIC mvec)
    endif()
endif()
