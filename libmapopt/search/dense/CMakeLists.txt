target_sources(mapopt_objects PRIVATE
    annealer.c
    assignment.c
    board.c
    clusters.c
    defaults.c
    frank_wolfe.c
    matrices.c
    operators.c
    regions.c
    solve.c
    survey.c
    temperatures.c
    workspace.c
)
