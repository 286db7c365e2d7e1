pkg_check_modules(Yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
target_link_libraries(mapopt_objects PUBLIC PkgConfig::Yaml)

target_sources(mapopt_objects PRIVATE
    csv.c
    trace_csv.c
    yaml_tree.c
)
