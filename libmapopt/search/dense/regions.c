#include "search/dense/regions.h"

#include <math.h>
#include <string.h>

/* A sibling may be this much farther away than the nearest one. */
static const double SIBLING_REACH = 1.4;

void mo_regions_reset(mo_walker *walker, const int *solution)
{
    mo_dense_workspace *workspace = walker->workspace;
    for (int item = 0; item < walker->landscape->size; item++) {
        workspace->holder[solution[item]] = item;
        workspace->claimed[item] = false;
    }
}

static int item_of(const mo_dense_workspace *workspace, mo_side side, int row)
{
    return side == MO_FLOW ? row : workspace->holder[row];
}

static void claim(mo_dense_workspace *workspace, mo_region *region, int item)
{
    workspace->claimed[item] = true;
    region->items[region->count++] = item;
}

mo_cluster_choice mo_choose_cluster(mo_walker *walker)
{
    const mo_clusters *clusters = mo_dense_of(walker)->clusters;
    int flows = clusters[MO_FLOW].count;
    int drawn = mo_random_below(&walker->random, flows + clusters[MO_DISTANCE].count);
    if (drawn < flows)
        return (mo_cluster_choice){MO_FLOW, &clusters[MO_FLOW].list[drawn]};
    return (mo_cluster_choice){MO_DISTANCE, &clusters[MO_DISTANCE].list[drawn - flows]};
}

/* Infinite if `other` cannot be a sibling. */
static float sibling_gap(const mo_walker *walker, mo_cluster_choice like, const mo_cluster *other)
{
    const mo_dense_workspace *workspace = walker->workspace;
    const mo_clusters *clusters = &mo_dense_of(walker)->clusters[like.side];
    if (4 * abs(other->count - like.cluster->count) > like.cluster->count)
        return INFINITY;
    for (int i = 0; i < other->count; i++)
        if (workspace->claimed[item_of(workspace, like.side, clusters->order[other->start + i])])
            return INFINITY;
    size_t row = (size_t)clusters->order[like.cluster->start] * (size_t)walker->landscape->size;
    return clusters->gaps[row + (size_t)clusters->order[other->start]];
}

mo_cluster_choice mo_choose_sibling(mo_walker *walker, mo_cluster_choice like)
{
    const mo_clusters *clusters = &mo_dense_of(walker)->clusters[like.side];
    float nearest = INFINITY;
    for (int c = 0; c < clusters->count; c++)
        nearest = fminf(nearest, sibling_gap(walker, like, &clusters->list[c]));
    mo_cluster_choice chosen = {like.side, NULL};
    for (int c = 0, seen = 0; c < clusters->count && nearest < INFINITY; c++)
        if (sibling_gap(walker, like, &clusters->list[c]) <= SIBLING_REACH * nearest &&
            mo_random_below(&walker->random, ++seen) == 0)
            chosen.cluster = &clusters->list[c];
    return chosen;
}

void mo_region_from_cluster(mo_walker *walker, mo_cluster_choice choice, mo_region *region)
{
    const int *rows = mo_dense_of(walker)->clusters[choice.side].order + choice.cluster->start;
    region->count = 0;
    for (int i = 0; i < choice.cluster->count; i++)
        claim(walker->workspace, region, item_of(walker->workspace, choice.side, rows[i]));
}

static bool scores_lower(mo_scored_item a, mo_scored_item b)
{
    return a.score < b.score || (a.score == b.score && a.item < b.item);
}

/* Claims the `wanted` lowest of the workspace's `count` scored items, lowest first. */
static void claim_lowest(mo_walker *walker, int count, int wanted, mo_region *region)
{
    mo_dense_workspace *workspace = walker->workspace;
    mo_scored_item *scored = workspace->scored;
    int sorted = 0;
    for (int i = 0; i < count && wanted > 0; i++) {
        mo_scored_item next = scored[i];
        if (sorted == wanted && !scores_lower(next, scored[sorted - 1]))
            continue;
        int at = sorted < wanted ? sorted++ : sorted - 1;
        for (; at > 0 && scores_lower(next, scored[at - 1]); at--)
            scored[at] = scored[at - 1];
        scored[at] = next;
    }
    for (int i = 0; i < sorted; i++)
        claim(workspace, region, scored[i].item);
    walker->work += 1e-9 * count * (4 + 0.2 * wanted);
}

void mo_region_from_neighbours(mo_walker *walker, int count, mo_region *region)
{
    mo_dense_workspace *workspace = walker->workspace;
    int size = walker->landscape->size;
    mo_side side = (mo_side)mo_random_below(&walker->random, MO_SIDES);
    const float *gaps = mo_dense_of(walker)->clusters[side].gaps;
    size_t centre = (size_t)mo_random_below(&walker->random, size);
    for (int row = 0; row < size; row++) {
        double score =
            gaps ? gaps[centre * (size_t)size + (size_t)row] : mo_random_unit(&walker->random);
        workspace->scored[row] = (mo_scored_item){score, item_of(workspace, side, row)};
    }
    region->count = 0;
    claim_lowest(walker, size, MO_MIN(count, MO_MAX_REGION), region);
}

MO_INLINE void add_moments(double *restrict moments, const char *row, int size, int width)
{
    for (int k = 0; k < size; k++) {
        double entry =
            width <= 4 ? (int32_t)mo_entry(row, k, width) : (double)mo_entry(row, k, width);
        moments[k] += entry;
        moments[size + k] += entry * entry;
    }
}

/* Lowers each item's score by how much its entries vary over the region, on one side. */
static void score_variation(mo_walker *walker, const int *solution, const mo_region *region,
                            mo_side side)
{
    mo_dense_workspace *workspace = walker->workspace;
    const mo_qap_form *form = &mo_dense_of(walker)->qap->form;
    int size = form->size;
    double *moments = memset(workspace->moments, 0, 2 * (size_t)size * sizeof *moments);
    for (int i = 0; i < region->count; i++) {
        int item = region->items[i];
        const char *row = mo_qap_form_row(form, side, side == MO_FLOW ? item : solution[item]);
        if (form->layout.width == 1)
            add_moments(moments, row, size, 1);
        else
            add_moments(moments, row, size, form->layout.width);
    }
    double unit = 1 / (form->longest_row[side] * form->longest_row[side]);
    for (int k = 0; k < size; k++)
        workspace->scored[item_of(workspace, side, k)].score -=
            unit * (region->count * moments[size + k] - moments[k] * moments[k]);
    walker->work += 0.6e-9 * size * (region->count + 4);
}

void mo_region_add_partners(mo_walker *walker, const int *solution, mo_region *region)
{
    mo_dense_workspace *workspace = walker->workspace;
    int size = walker->landscape->size;
    for (int item = 0; item < size; item++)
        workspace->scored[item] = (mo_scored_item){0, item};
    score_variation(walker, solution, region, MO_FLOW);
    score_variation(walker, solution, region, MO_DISTANCE);
    int unclaimed = 0;
    for (int item = 0; item < size; item++)
        if (!workspace->claimed[item])
            workspace->scored[unclaimed++] = workspace->scored[item];
    claim_lowest(walker, unclaimed, region->count, region);
}
