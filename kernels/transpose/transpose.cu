// A block moves a tile of 32 by 32 floats with 32 by ROWS threads. `side` is a multiple of 32.
const int TILE = 32, ROWS = 8;

// The speed to aim for: a warp reads a piece of a row, and writes a piece of a row.
__global__ void copy(const float *__restrict__ in, float *__restrict__ out, int side) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        out[(y + row) * side + x] = in[(y + row) * side + x];
}

// copy by way of shared memory, to show what the detour alone costs.
__global__ void tiled_copy(const float *__restrict__ in, float *__restrict__ out, int side) {
    __shared__ float tile[TILE][TILE];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        tile[threadIdx.y + row][threadIdx.x] = in[(y + row) * side + x];
    __syncthreads();
    for (int row = 0; row < TILE; row += ROWS)
        out[(y + row) * side + x] = tile[threadIdx.y + row][threadIdx.x];
}

// copy with the output's indices swapped. A warp now writes to 32 different rows.
__global__ void naive(const float *__restrict__ in, float *__restrict__ out, int side) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        out[x * side + y + row] = in[(y + row) * side + x];
}

// Turns the tile in shared memory, so that a warp writes along a row again. With no PADDING, the
// column that it reads lies in one bank and takes 32 turns. With 1, it is spread over all 32 banks.
__global__ void tiled(const float *__restrict__ in, float *__restrict__ out, int side) {
    __shared__ float tile[TILE][TILE + PADDING];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        tile[threadIdx.y + row][threadIdx.x] = in[(y + row) * side + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x, y = blockIdx.x * TILE + threadIdx.y;
    for (int row = 0; row < TILE; row += ROWS)
        out[(y + row) * side + x] = tile[threadIdx.x][threadIdx.y + row];
}
