/* Choosing parts of a solution that can be rearranged by themselves. A region
 * claims its items, so that a second one does not overlap it. */
#ifndef MO_SEARCH_DENSE_REGIONS_H
#define MO_SEARCH_DENSE_REGIONS_H

#include "search/dense/dense.h"

typedef struct mo_cluster_choice {
    mo_side side;
    const mo_cluster *cluster; /* NULL if there is none */
} mo_cluster_choice;

/* Drops all claims, and notes which item holds each place in `solution`. */
void mo_regions_reset(mo_walker *walker, const int *solution);

/* The problem must have clusters. */
mo_cluster_choice mo_choose_cluster(mo_walker *walker);
/* An unclaimed cluster that is near `like` and about as large. */
mo_cluster_choice mo_choose_sibling(mo_walker *walker, mo_cluster_choice like);

/* The items in a cluster, or at its places. */
void mo_region_from_cluster(mo_walker *walker, mo_cluster_choice choice, mo_region *region);
/* The `count` items, or items at places, that are most like one drawn at random. */
void mo_region_from_neighbours(mo_walker *walker, int count, mo_region *region);

/* Doubles a region with the items that tell its members apart most. They decide
 * how it is best arranged, so neither half can change without the other. */
void mo_region_add_partners(mo_walker *walker, const int *solution, mo_region *region);

#endif
