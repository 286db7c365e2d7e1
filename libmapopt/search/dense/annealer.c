#include "search/dense/annealer.h"

#include <math.h>

static const double ITEM_WORK = 15e-9;

/* Proposes the next item in turn with all later ones. Returns the swaps, or -1
 * if the run stopped. */
static int propose_next(mo_walker *walker, float temperature)
{
    const mo_dense *dense = mo_dense_of(walker);
    mo_dense_workspace *workspace = walker->workspace;
    mo_board *board = &workspace->board;
    int item = workspace->next_item;
    int partners = board->size - 1 - item;
    workspace->next_item = partners > 1 ? item + 1 : 0;
    const float *noise = dense->noise + mo_random_below(&walker->random, MO_NOISE_OFFSETS);
    int swaps = dense->kernel->propose(board, item, noise, temperature);
    walker->proposals += partners;
    double work = ITEM_WORK + partners * mo_proposal_work(board->layout) +
                  swaps * mo_swap_work(board->layout, board->size);
    return mo_board_spend(walker, work) ? swaps : -1;
}

bool mo_anneal_level(mo_walker *walker, double temperature, double proposals, double accepts)
{
    int64_t last = walker->proposals + (int64_t)ceil(proposals);
    while (walker->proposals < last && accepts > 0) {
        int swaps = propose_next(walker, (float)temperature);
        if (swaps < 0)
            return false;
        accepts -= swaps;
    }
    return true;
}

bool mo_descend(mo_walker *walker)
{
    int size = ((mo_dense_workspace *)walker->workspace)->board.size;
    for (int idle = 0; idle < size - 1;) {
        int swaps = propose_next(walker, 0);
        if (swaps < 0)
            return false;
        idle = swaps > 0 ? 0 : idle + 1;
    }
    return true;
}

static double last_temperature(const mo_dense *dense, const mo_schedule *schedule)
{
    return dense->temperatures.first * schedule->final_temperature;
}

bool mo_anneal(mo_walker *walker, double temperature, double effort)
{
    const mo_dense *dense = mo_dense_of(walker);
    const mo_schedule *schedule = &walker->schedule;
    double pairs = effort * mo_pair_count(((mo_dense_workspace *)walker->workspace)->board.size);
    double last = last_temperature(dense, schedule);
    while (temperature >= last) {
        double moves = pairs * mo_temperature_weight(&dense->temperatures, temperature);
        if (!mo_anneal_level(walker, temperature, moves * schedule->proposals,
                             moves * schedule->accepts))
            return false;
        temperature *= schedule->cooling;
    }
    return mo_descend(walker);
}

double mo_anneal_work(const mo_dense *dense, const mo_schedule *schedule, int size,
                      double temperature)
{
    mo_layout whole = dense->qap->form.layout;
    mo_layout layout = mo_layout_for(whole.width, whole.planes, size);
    double work = 0;
    double last = last_temperature(dense, schedule);
    while (temperature >= last) {
        double acceptance = mo_temperature_acceptance(&dense->temperatures, temperature);
        double sweeps = fmin(schedule->proposals, schedule->accepts / acceptance) *
                        mo_temperature_weight(&dense->temperatures, temperature);
        work += sweeps * (mo_proposal_work(layout) + acceptance * mo_swap_work(layout, size));
        temperature *= schedule->cooling;
    }
    return work * mo_pair_count(size);
}
