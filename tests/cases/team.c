// A reference that is right only with the number of threads that it is told.
#include <omp.h>

void twice(const float *in, float *out, int n, int threads) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        out[i] = omp_get_num_threads() == threads ? 2 * in[i] : 0;
}
