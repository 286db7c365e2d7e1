#include "search/dense/clusters.h"

#include "base/memory.h"
#include "search/dense/dense.h"
#include "search/dense/matrices.h"

#include <math.h>

/* A cluster is this much farther from its nearest neighbour than it is wide. */
static const double ISOLATION = 1.3;
static const double MIN_CLUSTER = 5;

/* A group in the making, named after its first member. */
typedef struct group {
    int count; /* 0 once merged into another */
    int last;
    int next; /* the member that follows this row, or -1 */
    float width;
} group;

typedef struct linkage {
    int size;
    float *gaps; /* mean, between groups */
    group *groups;
    int *chain;
} linkage;

double mo_clusters_work(const mo_qap_form *form)
{
    return mo_matrix_product_work(form) + 20e-9 * form->size * form->size;
}

static bool measure_gaps(mo_clusters *self, const mo_qap_form *form, mo_side side, mo_run *run,
                         int thread)
{
    size_t size = (size_t)form->size;
    double *rows = mo_matrix_create(form, side);
    double *gram = mo_alloc(size * size, sizeof *gram);
    bool allocated = rows && gram;
    if (allocated && mo_matrix_multiply(form, rows, rows, gram, run, thread)) {
        self->gaps = mo_alloc(size * size, sizeof *self->gaps);
        allocated = self->gaps != NULL;
    }
    for (size_t i = 0; self->gaps && allocated && i < size; i++)
        rows[i] = gram[i * size + i];
    for (size_t i = 0; self->gaps && allocated && i < size; i++)
        for (size_t j = 0; j < size; j++)
            self->gaps[i * size + j] = sqrtf((float)(rows[i] + rows[j] - 2 * gram[i * size + j]));
    free(rows);
    free(gram);
    return allocated;
}

/* Ties go to `preferred`, which keeps the chain from looping. */
static int nearest_group(const linkage *tree, int from, int preferred)
{
    const float *gaps = tree->gaps + (size_t)from * (size_t)tree->size;
    int nearest = preferred;
    float least = preferred >= 0 ? gaps[preferred] : INFINITY;
    for (int other = 0; other < tree->size; other++) {
        if (gaps[other] < least && other != from && tree->groups[other].count > 0) {
            least = gaps[other];
            nearest = other;
        }
    }
    return nearest;
}

/* Until the order is known, a cluster's `start` is its first member. */
static void keep_if_isolated(mo_clusters *self, const linkage *tree, int name, float gap)
{
    const group *candidate = &tree->groups[name];
    if (candidate->count >= MIN_CLUSTER && candidate->count <= tree->size / 3 + 1 &&
        2 * candidate->count <= MO_MAX_REGION && candidate->width > 0 &&
        gap > ISOLATION * candidate->width)
        self->list[self->count++] = (mo_cluster){name, candidate->count};
}

static void merge(mo_clusters *self, linkage *tree, int kept, int joined)
{
    size_t size = (size_t)tree->size;
    float *own = tree->gaps + (size_t)kept * size;
    const float *other = tree->gaps + (size_t)joined * size;
    float gap = own[joined];
    keep_if_isolated(self, tree, kept, gap);
    keep_if_isolated(self, tree, joined, gap);
    group *first = &tree->groups[kept];
    group *second = &tree->groups[joined];
    float share = (float)second->count / (float)(first->count + second->count);
    for (size_t k = 0; k < size; k++) {
        own[k] += share * (other[k] - own[k]);
        tree->gaps[k * size + (size_t)kept] = own[k];
    }
    tree->groups[first->last].next = joined;
    first->last = second->last;
    first->count += second->count;
    first->width = gap;
    second->count = 0;
}

/* The nearest-neighbour chain algorithm. Group 0 ends up holding everything. */
static bool link_groups(mo_clusters *self, linkage *tree, mo_run *run, int thread)
{
    for (int i = 0; i < tree->size; i++)
        tree->groups[i] = (group){.count = 1, .last = i, .next = -1};
    int length = 0;
    for (int merges = 0; merges < tree->size - 1;) {
        if (length == 0)
            tree->chain[length++] = 0;
        int tip = tree->chain[length - 1];
        int previous = length > 1 ? tree->chain[length - 2] : -1;
        int nearest = nearest_group(tree, tip, previous);
        if (nearest != previous) {
            tree->chain[length++] = nearest;
            continue;
        }
        merge(self, tree, MO_MIN(tip, previous), MO_MAX(tip, previous));
        length -= 2;
        if (++merges % 32 == 0 && mo_run_should_stop(run, thread))
            return false;
    }
    return true;
}

static void lay_out(mo_clusters *self, linkage *tree)
{
    int *position = tree->chain;
    for (int row = 0, at = 0; row >= 0; row = tree->groups[row].next, at++) {
        self->order[at] = row;
        position[row] = at;
    }
    for (int c = 0; c < self->count; c++)
        self->list[c].start = position[self->list[c].start];
    int covered = 0;
    for (int at = 0; at < tree->size; at++) {
        bool inside = false;
        for (int c = 0; c < self->count && !inside; c++)
            inside = at >= self->list[c].start && at < self->list[c].start + self->list[c].count;
        covered += inside;
    }
    self->coverage = (double)covered / tree->size;
}

bool mo_clusters_find(mo_clusters *clusters, const mo_qap_form *form, mo_side side, mo_run *run,
                      int thread)
{
    if (!measure_gaps(clusters, form, side, run, thread))
        return false;
    if (!clusters->gaps)
        return true;
    size_t size = (size_t)form->size;
    clusters->order = mo_alloc(size, sizeof *clusters->order);
    clusters->list = mo_alloc(size, sizeof *clusters->list);
    linkage tree = {.size = form->size,
                    .gaps = mo_copy(clusters->gaps, size * size, sizeof *tree.gaps),
                    .groups = mo_alloc(size, sizeof *tree.groups),
                    .chain = mo_alloc(size, sizeof *tree.chain)};
    bool allocated = clusters->order && clusters->list && tree.gaps && tree.groups && tree.chain;
    if (allocated && link_groups(clusters, &tree, run, thread))
        lay_out(clusters, &tree);
    else
        clusters->count = 0;
    free(tree.gaps);
    free(tree.groups);
    free(tree.chain);
    return allocated;
}

void mo_clusters_release(mo_clusters *clusters)
{
    free(clusters->gaps);
    free(clusters->order);
    free(clusters->list);
    *clusters = (mo_clusters){0};
}
