/* The inner loop of dense annealing. Every kernel gives the same bits. */
#ifndef MO_KERNELS_SWAP_H
#define MO_KERNELS_SWAP_H

#include "model/rows.h"

/* Items and the places that they hold, as in mo_qap_form. The distances are kept
 * in the items' order, so that a swap's change in cost is one dot product:
 * (flow[i] - flow[j]) . (distance[j] - distance[i]), plus a term for i and j
 * themselves. Sums wrap; only the change itself is known to fit. */
typedef struct mo_board {
    int size;
    mo_layout layout;
    const char *flow;
    char *distance;
    /* linear[item * size + place]: the cost against items that are not on the
     * board, or NULL. Like `place`, it has MO_SPARE_ROWS to spare. */
    const uint64_t *linear;
    int *place;
    int64_t change; /* of all accepted swaps */
    int64_t uphill; /* how many of them raised the cost */
} mo_board;

typedef struct mo_swap_kernel {
    const char *name;
    /* Proposes `item` with each later item j in turn, and swaps them if the change
     * is below noise[j] * temperature and is not 0. Returns how many it swapped.
     * May read MO_SPARE_ROWS entries of `noise` past the board's size. */
    int (*propose)(mo_board *board, int item, const float *noise, float temperature);
    /* products[r] = row . rows[r]. May write MO_SPARE_ROWS entries past `count`. */
    void (*multiply)(mo_layout layout, const char *row, const char *rows, int count,
                     uint64_t *products);
} mo_swap_kernel;

const mo_swap_kernel *mo_swap_kernel_scalar(int width);
/* For widths up to 4, in builds with MO_HAVE_AVX2. */
const mo_swap_kernel *mo_swap_kernel_avx2(int width);
/* The fastest that this process may use. */
const mo_swap_kernel *mo_swap_kernel_choose(int width);

#endif
