target_sources(mapopt_objects PRIVATE
    collective.c
    options.c
    recorder.c
    run.c
    trace.c
)
