target_sources(mapopt_objects PRIVATE
    choice.c
)
