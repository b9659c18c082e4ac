// A kernel that needs a cooperative launch.
#include <cooperative_groups.h>

// Each thread reads what a thread of another block has written.
__global__ void exchanges(const float *in, float *tmp, float *out, int n, int writes) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = (int)grid.thread_rank();
    if (i < n && writes)
        tmp[i] = 2 * in[i];
    grid.sync();
    if (i < n)
        out[n - 1 - i] = tmp[n - 1 - i];
}
