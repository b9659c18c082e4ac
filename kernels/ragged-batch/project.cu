// Multiplies each array by a vector of its own. The arrays have ROWS rows and lie end to end, row
// by row within each. Array k has the columns from start[k] up to start[k + 1].

__device__ void project_column(const float *values, const float *vectors, float *out, int k,
                               int first, int width, int column) {
    float total = 0;
    for (int row = 0; row < ROWS; row++)
        total += vectors[k * ROWS + row] * values[first * ROWS + row * width + column];
    out[first + column] = total;
}

// A launch for each array, with a thread for each of its columns.
__global__ void launch_each(const float *values, const float *vectors, const int *start, float *out,
                            int k) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, width = start[k + 1] - start[k];
    if (column < width)
        project_column(values, vectors, out, k, start[k], width, column);
}

// One launch, with a block for each array. Threads beyond a narrow array's width are idle.
__global__ void block_each(const float *values, const float *vectors, const int *start,
                           float *out) {
    int k = blockIdx.x, width = start[k + 1] - start[k];
    for (int column = threadIdx.x; column < width; column += blockDim.x)
        project_column(values, vectors, out, k, start[k], width, column);
}

// One launch, with a thread for each column of all. None is idle, but each must find its array.
__global__ void thread_each(const float *values, const float *vectors, const int *start, float *out,
                            int arrays) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= start[arrays])
        return;
    int k = 0;
    for (int end = arrays; end - k > 1;) {
        int middle = (k + end) / 2;
        if (start[middle] <= i)
            k = middle;
        else
            end = middle;
    }
    project_column(values, vectors, out, k, start[k], start[k + 1] - start[k], i - start[k]);
}
