/* Ways to improve a solution. Each returns the change in its cost, never above 0. */
#ifndef MO_SEARCH_MAPPING_IMPROVE_H
#define MO_SEARCH_MAPPING_IMPROVE_H

#include "search/landscape.h"
#include "search/mapping/problem.h"

typedef struct mo_swap_plan {
    mo_range region;      /* only these positions change */
    mo_schedule schedule; /* in sweeps of the region */
    double acceptance;    /* of uphill swaps at the first temperature; 0 to descend */
    double end;           /* on mo_worker_clock; it cools faster rather than be late */
} mo_swap_plan;

/* Anneals by exchanging two ranks, or a rank and a free slot. Adds to `proposals`. */
int64_t mo_anneal_swaps(mo_worker *worker, const mo_problem *problem, const mo_swap_plan *plan,
                        int *solution, int64_t *proposals);

/* Partitions a few neighbouring siblings of a tree anew, again and again until `end`. */
int64_t mo_rework(mo_worker *worker, const mo_problem *problem, double end, int *solution);

/* Takes from `mate` each independent patch that it places better. */
int64_t mo_cross(mo_worker *worker, const mo_problem *problem, const int *mate, int *solution);

/* A position that might suit `vertex`: mostly one beside a neighbour's. */
static inline int mo_propose_position(const mo_problem *problem, const int *solution, int vertex,
                                      mo_random *random)
{
    const mo_target *target = &problem->target;
    const mo_sparse *graph = &problem->graph;
    uint64_t bits = mo_random_next(random);
    int degree = mo_degree(graph, vertex);
    if (degree == 0 || (bits & 63) == 0)
        return mo_random_below(random, target->count);
    const mo_edge *edges = graph->edges + graph->starts[vertex];
    mo_edge edge = edges[(bits >> 32) * (uint64_t)degree >> 32];
    /* In a dense profile few of the edges matter. */
    for (int more = degree / 32; more > 0; more /= 2) {
        mo_edge other = edges[mo_random_below(random, degree)];
        edge = other.weight > edge.weight ? other : edge;
    }
    mo_range choice = target->siblings[solution[edge.to]];
    if (target->beside && (mo_range_size(choice) == 1 ? bits & 192 : !(bits & 192))) {
        int node =
            target->beside[target->node_of[choice.first] * MO_BESIDE + (bits >> 8) % MO_BESIDE];
        choice = (mo_range){target->node_firsts[node], target->node_firsts[node + 1]};
    }
    return choice.first + (int)((bits >> 16 & 0xffff) * (uint64_t)mo_range_size(choice) >> 16);
}

#endif
