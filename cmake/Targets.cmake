# The language and warnings of every target.
function(mapopt_compile_settings target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    # Fused multiply-adds would make seeded answers depend on the compiler.
    target_compile_options(${target} PRIVATE -ffp-contract=off
        -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
        $<$<BOOL:${MAPOPT_WERROR}>:-Werror>)
endfunction()

# A shared library that exports the public API alone, known as mapopt::<alias>.
function(mapopt_library target alias)
    mapopt_compile_settings(${target})
    add_library(mapopt::${alias} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    install(TARGETS ${target})
endfunction()

# mapopt_program(<target> SOURCES ... LIBRARIES ...)
function(mapopt_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${target} ${arg_SOURCES})
    mapopt_compile_settings(${target})
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
endfunction()

# Adds files to the library on x86-64 only. They alone are compiled for AVX2, so
# that the rest runs on any processor.
function(mapopt_avx2_sources)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
        target_sources(mapopt_objects PRIVATE ${ARGN})
        target_compile_definitions(mapopt_objects PUBLIC MO_HAVE_AVX2)
        set_source_files_properties(${ARGN} TARGET_DIRECTORY mapopt_objects
            PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mtune=broadwell")
    endif()
endfunction()
