target_sources(mapopt_objects PRIVATE
    buffer.c
    encoding.c
    error.c
    file.c
    memory.c
    number.c
    span.c
    text.c
    version.c
)
