# Each example uses the public API alone.
mapopt_program(first_mapping SOURCES first_mapping.c LIBRARIES mapopt)
