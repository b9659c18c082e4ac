// transpose.cu in OpenCL.
enum { TILE = 32, ROWS = 8 };

__kernel void copy(__global const float *restrict in, __global float *restrict out, int side) {
    int x = get_global_id(0), y = get_group_id(1) * TILE + get_local_id(1);
    for (int row = 0; row < TILE; row += ROWS)
        out[(y + row) * side + x] = in[(y + row) * side + x];
}

__kernel void tiled_copy(__global const float *restrict in, __global float *restrict out,
                         int side) {
    __local float tile[TILE][TILE];
    int across = get_local_id(0), down = get_local_id(1);
    int x = get_group_id(0) * TILE + across, y = get_group_id(1) * TILE + down;
    for (int row = 0; row < TILE; row += ROWS)
        tile[down + row][across] = in[(y + row) * side + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < TILE; row += ROWS)
        out[(y + row) * side + x] = tile[down + row][across];
}

__kernel void naive(__global const float *restrict in, __global float *restrict out, int side) {
    int x = get_global_id(0), y = get_group_id(1) * TILE + get_local_id(1);
    for (int row = 0; row < TILE; row += ROWS)
        out[x * side + y + row] = in[(y + row) * side + x];
}

__kernel void tiled(__global const float *restrict in, __global float *restrict out, int side) {
    __local float tile[TILE][TILE + PADDING];
    int across = get_local_id(0), down = get_local_id(1);
    int x = get_group_id(0) * TILE + across, y = get_group_id(1) * TILE + down;
    for (int row = 0; row < TILE; row += ROWS)
        tile[down + row][across] = in[(y + row) * side + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * TILE + across, y = get_group_id(0) * TILE + down;
    for (int row = 0; row < TILE; row += ROWS)
        out[(y + row) * side + x] = tile[across][down + row];
}
