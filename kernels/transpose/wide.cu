// The padded transpose, with more bytes in flight: tiles of any size, moved four floats at a time.
//
// Blocks start in the order of x, then y, then z. So they go down a band of gridDim.x tiles before
// they move across, and those that run together write long pieces of rows as well as read them.
const int ACROSS = TILE / 4, ROWS = THREADS / ACROSS;

__global__ void wide(const float *__restrict__ in, float *__restrict__ out, int side) {
    __shared__ float tile[TILE][TILE + 1];
    int top = (blockIdx.z * gridDim.x + blockIdx.x) * TILE, left = blockIdx.y * TILE;
    int x = threadIdx.x % ACROSS * 4, down = threadIdx.x / ACROSS;
#pragma unroll
    for (int row = 0; row < TILE; row += ROWS) {
        int y = down + row;
        float4 v = *(const float4 *)&in[(top + y) * side + left + x];
        tile[y][x] = v.x, tile[y][x + 1] = v.y, tile[y][x + 2] = v.z, tile[y][x + 3] = v.w;
    }
    __syncthreads();
#pragma unroll
    for (int row = 0; row < TILE; row += ROWS) {
        int y = down + row;
        *(float4 *)&out[(left + y) * side + top + x] =
            make_float4(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]);
    }
}
