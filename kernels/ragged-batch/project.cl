// Multiplies each array by a vector of its own. The arrays have ROWS rows and lie end to end, row
// by row within each. Array k has the columns from start[k] up to start[k + 1].

void project_column(__global const float *values, __global const float *vectors,
                    __global float *out, int k, int first, int width, int column) {
    float total = 0;
    for (int row = 0; row < ROWS; row++)
        total += vectors[k * ROWS + row] * values[first * ROWS + row * width + column];
    out[first + column] = total;
}

// A launch for each array, with a work item for each of its columns.
__kernel void launch_each(__global const float *values, __global const float *vectors,
                          __global const int *start, __global float *out, int k) {
    int column = get_global_id(0), width = start[k + 1] - start[k];
    if (column < width)
        project_column(values, vectors, out, k, start[k], width, column);
}

// One launch, with a group for each array. Items beyond a narrow array's width are idle.
__kernel void block_each(__global const float *values, __global const float *vectors,
                         __global const int *start, __global float *out) {
    int k = get_group_id(0), width = start[k + 1] - start[k];
    for (int column = get_local_id(0); column < width; column += get_local_size(0))
        project_column(values, vectors, out, k, start[k], width, column);
}

// One launch, with a work item for each column of all. None is idle, but each must find its array.
__kernel void thread_each(__global const float *values, __global const float *vectors,
                          __global const int *start, __global float *out, int arrays) {
    int i = get_global_id(0);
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
