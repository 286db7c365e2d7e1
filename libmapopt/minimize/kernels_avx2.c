#define MO_VECTOR_AVX2
#include "minimize/kernels.h"

#include "minimize/descent_kernel.h"
#include "minimize/scan_kernel.h"

const mo_minimize_kernels mo_minimize_avx2 = {
    .name = "avx2",
    .run_tape = mo_tape_run_avx2,
    .judge = judge,
    .propose = propose,
    .lowest = lowest,
};
