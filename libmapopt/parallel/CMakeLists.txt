target_sources(mapopt_objects PRIVATE
    collective.c
    options.c
    run.c
)
