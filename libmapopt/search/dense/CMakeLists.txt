target_sources(mapopt_objects PRIVATE
    annealer.c
    assignment.c
    board.c
    breeding.c
    clusters.c
    defaults.c
    founders.c
    frank_wolfe.c
    improvement.c
    matrices.c
    regions.c
    solve.c
    survey.c
    temperatures.c
    workspace.c
)
