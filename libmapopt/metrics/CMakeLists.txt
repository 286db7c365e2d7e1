target_sources(mapopt_objects PRIVATE
    meter.c
    metrics.c
)
