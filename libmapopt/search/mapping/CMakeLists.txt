target_sources(mapopt_objects PRIVATE
    map.c
    settings.c
)
