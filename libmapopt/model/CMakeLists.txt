target_sources(mapopt_objects PRIVATE
    graph.c
    graph_builder.c
    machine.c
    machine_names.c
    machine_slots.c
    machine_spec.c
    mapping.c
    network_grids.c
    network_table.c
    network_tree.c
    modifiers.c
    qap.c
    qap_form.c
    rows.c
    shape.c
)
