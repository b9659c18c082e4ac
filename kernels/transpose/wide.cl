// wide.cu in OpenCL.
enum { ACROSS = TILE / 4, ROWS = THREADS / ACROSS };

__kernel void wide(__global const float *restrict in, __global float *restrict out, int side) {
    __local float tile[TILE][TILE + 1];
    int top = (get_group_id(2) * get_num_groups(0) + get_group_id(0)) * TILE;
    int left = get_group_id(1) * TILE;
    int x = get_local_id(0) % ACROSS * 4, down = get_local_id(0) / ACROSS;
#pragma unroll
    for (int row = 0; row < TILE; row += ROWS) {
        int y = down + row;
        vstore4(*(__global const float4 *)&in[(top + y) * side + left + x], 0, &tile[y][x]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int row = 0; row < TILE; row += ROWS) {
        int y = down + row;
        *(__global float4 *)&out[(left + y) * side + top + x] =
            (float4)(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]);
    }
}
