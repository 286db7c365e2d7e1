# Apart from the command, whose OpenMP runtime would narrow the CPU mask before main.
pkg_check_modules(Hwloc REQUIRED IMPORTED_TARGET hwloc)
mapopt_program(mapopt_bind SOURCES bind.c LIBRARIES PkgConfig::Hwloc)
set_target_properties(mapopt_bind PROPERTIES OUTPUT_NAME mapopt-bind)
add_dependencies(mapopt_command mapopt_bind)
install(TARGETS mapopt_bind)
