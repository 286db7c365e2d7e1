pkg_check_modules(Yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
target_link_libraries(mapopt_objects PUBLIC PkgConfig::Yaml)

target_sources(mapopt_objects PRIVATE
    csv.c
    qaplib.c
    qaplib_instance.c
    qaplib_solution.c
    trace_csv.c
    yaml_tree.c
)
