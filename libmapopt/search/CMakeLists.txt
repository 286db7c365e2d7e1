target_sources(mapopt_objects PRIVATE
    archipelago.c
    cpgsa.c
    island.c
    parameters.c
    population.c
    result.c
    settings.c
)
