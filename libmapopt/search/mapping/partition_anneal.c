/* Annealing a partition with soft capacities.
 *
 * Exact capacities would allow swaps alone, which are rarely both good. Under a
 * penalty, single moves are enough, and ranks can flow round a ring of parts. */
#include "search/mapping/partition.h"

typedef struct tie {
    int inner; /* weight to its own part */
    int outer;
} tie;

typedef struct annealer {
    mo_worker *worker;
    const mo_sparse *graph;
    int *parts;
    tie *ties;
    int *excesses; /* each part's size, less its capacity */
    int spare;
    float temperature;
    float stiffness;
} annealer;

static inline float strain(const annealer *self, int excess)
{
    float beyond = (float)(MO_MAX(excess, 0) + MO_MIN(excess + self->spare, 0));
    return beyond * beyond;
}

static inline float penalty_change(const annealer *self, int excess, int change)
{
    return self->stiffness * (strain(self, excess + change) - strain(self, excess));
}

static void move(annealer *self, int vertex, int to, int weight_to)
{
    int from = self->parts[vertex], size = self->graph->sizes[vertex];
    self->parts[vertex] = to;
    self->excesses[from] -= size;
    self->excesses[to] += size;
    tie *own = &self->ties[vertex];
    *own = (tie){weight_to, own->inner + own->outer - weight_to};
    MO_FOR_EDGES (edge, self->graph, vertex) {
        int part = self->parts[edge->to];
        int change = edge->weight * ((part == to) - (part == from));
        self->ties[edge->to].inner += change;
        self->ties[edge->to].outer -= change;
    }
}

/* The part across a random cut edge, drawn by weight. */
static inline int draw_part(const annealer *self, int vertex, uint32_t bits)
{
    int own = self->parts[vertex];
    int left = (int)(((uint64_t)bits * (uint64_t)self->ties[vertex].outer) >> 32);
    for (const mo_edge *edge = self->graph->edges + self->graph->starts[vertex];; edge++) {
        left -= edge->weight & -(self->parts[edge->to] != own);
        if (left < 0)
            return self->parts[edge->to];
    }
}

/* Returns the steps it took. Most proposals fail on the ties alone. */
static inline int propose(annealer *self, int vertex, uint64_t bits)
{
    const mo_sparse *graph = self->graph;
    tie own = self->ties[vertex];
    int size = graph->sizes[vertex];
    float allowed = self->temperature * mo_exponential(bits) -
                    penalty_change(self, self->excesses[self->parts[vertex]], -size);
    if ((float)(own.inner - own.outer) > allowed + self->stiffness * (float)size * (float)size)
        return 3;
    int to = draw_part(self, vertex, (uint32_t)(bits >> 32)), weight_to = 0;
    MO_FOR_EDGES (edge, graph, vertex)
        weight_to += edge->weight & -(self->parts[edge->to] == to);
    if ((float)(own.inner - weight_to) + penalty_change(self, self->excesses[to], size) <= allowed)
        move(self, vertex, to, weight_to);
    return 12 + mo_degree(graph, vertex);
}

static void sweep(annealer *self)
{
    enum { BLOCK = 64 };
    mo_random random = self->worker->random;
    int count = self->graph->count;
    for (int first = 0; first < count; first += BLOCK) {
        int boundary[BLOCK], found = 0;
        for (int vertex = first; vertex < MO_MIN(first + BLOCK, count); vertex++) {
            boundary[found] = vertex;
            found += self->ties[vertex].outer > 0;
        }
        int64_t steps = BLOCK / 4;
        for (int i = 0; i < found; i++)
            if (self->ties[boundary[i]].outer > 0)
                steps += propose(self, boundary[i], mo_random_next(&random));
        if (mo_spend(self->worker, steps))
            break;
    }
    self->worker->random = random;
}

/* Fills the ties, and returns the typical change of the cut in one move. */
static double measure(annealer *self)
{
    const mo_sparse *graph = self->graph;
    double scale = 0;
    int talkers = 0;
    for (int vertex = 0; vertex < graph->count; vertex++) {
        int part = self->parts[vertex], all = 0, inner = 0;
        int64_t squares = 0;
        MO_FOR_EDGES (edge, graph, vertex) {
            all += edge->weight;
            inner += edge->weight & -(self->parts[edge->to] == part);
            squares += (int64_t)edge->weight * edge->weight;
        }
        self->ties[vertex] = (tie){inner, all - inner};
        self->excesses[part] += graph->sizes[vertex];
        scale += sqrt((double)squares);
        talkers += all > 0;
    }
    mo_spend(self->worker, mo_sparse_steps(graph));
    return scale / MO_MAX(talkers, 1);
}

void mo_partition_anneal(mo_worker *worker, const mo_sparse *graph, const mo_parts *shape,
                         int sweeps, double heat, bool tighten, int *parts)
{
    mo_mark mark = worker->top;
    annealer self = {.worker = worker,
                     .graph = graph,
                     .parts = parts,
                     .ties = MO_TAKE(worker, tie, graph->count),
                     .excesses = MO_TAKE(worker, int, shape->count),
                     .spare = shape->spare};
    for (int part = 0; part < shape->count; part++)
        self.excesses[part] = -shape->capacities[part];
    double scale = measure(&self), grain = (double)graph->total_size / graph->count;
    double vertices_in_part = (double)graph->count / shape->count;
    double loose = 0.4 / vertices_in_part, strict = tighten ? 0.3 : loose * 2;
    for (int i = 0; i < sweeps && !worker->stopped; i++) {
        double left = 1 - (i + 1.0) / sweeps, late = (1 - left) * (1 - left);
        bool quenches = i >= sweeps - 1 - sweeps / 32;
        self.temperature = quenches ? 0 : (float)(scale * heat * (0.1 + 0.3 * left));
        double stiffness = loose + (strict - loose) * late * late;
        self.stiffness = (float)(scale * stiffness / (grain * grain));
        sweep(&self);
    }
    mo_give_back(worker, mark);
}
