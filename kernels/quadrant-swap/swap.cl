// Exchanges the diagonally opposite quadrants of a square matrix, as fftshift does.

// Half way round a row or a column.
int opposite(int at, int count) {
    return at < count / 2 ? at + count / 2 : at - count / 2;
}

// A work item for each element, in place of four copies.
__kernel void elements(__global const float *in, __global float *out, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < side && y < side)
        out[opposite(y, side) * side + opposite(x, side)] = in[y * side + x];
}

// Each work item moves 16 bytes, so more are under way at once. The side must be a multiple of 8.
__kernel void vectors(__global const float4 *in, __global float4 *out, int side) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = side / 4;
    if (x < width && y < side)
        out[opposite(y, side) * width + opposite(x, width)] = in[y * width + x];
}
