// Exchanges the diagonally opposite quadrants of a square matrix, as fftshift does.

// Half way round a row or a column.
__device__ int opposite(int at, int count) {
    return at < count / 2 ? at + count / 2 : at - count / 2;
}

// A thread for each element, in place of four copies.
__global__ void elements(const float *in, float *out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < side && y < side)
        out[opposite(y, side) * side + opposite(x, side)] = in[y * side + x];
}

// Each thread moves 16 bytes, so more are under way at once. The side must be a multiple of 8.
__global__ void vectors(const float4 *in, float4 *out, int side) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int width = side / 4;
    if (x < width && y < side)
        out[opposite(y, side) * width + opposite(x, width)] = in[y * width + x];
}
