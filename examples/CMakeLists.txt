# Each example uses the public API alone.
mapopt_program(first_mapping SOURCES first_mapping.c LIBRARIES mapopt)
mapopt_program(example_multistart SOURCES multistart.c LIBRARIES mapopt m)
mapopt_program(example_refine SOURCES refine.c LIBRARIES mapopt)
