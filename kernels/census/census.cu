// The census transform gives every pixel a bit for each neighbour: is it darker than the pixel?
// Beyond an edge, the edge repeats. In memory x runs fastest, then y, then z.

__device__ int clamp(int i, int size) {
    return min(max(i, 0), size - 1);
}

// A window of 9 by 7 pixels.
__device__ void pixel(const unsigned char *in, unsigned long long *out, int width, int height,
                      int x, int y) {
    if (x >= width || y >= height)
        return;
    unsigned char centre = in[y * width + x];
    unsigned long long bits = 0;
    for (int dy = -3; dy <= 3; dy++)
        for (int dx = -4; dx <= 4; dx++)
            bits = bits << 1 | (in[clamp(y + dy, height) * width + clamp(x + dx, width)] < centre);
    out[y * width + x] = bits;
}

// A window of 3 by 3 by 3 voxels.
__device__ void voxel(const unsigned char *in, unsigned *out, int side, int x, int y, int z) {
    if (x >= side || y >= side || z >= side)
        return;
    unsigned char centre = in[(z * side + y) * side + x];
    unsigned bits = 0;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++) {
            int row = clamp(z + dz, side) * side + clamp(y + dy, side);
            for (int dx = -1; dx <= 1; dx++)
                bits = bits << 1 | (in[row * side + clamp(x + dx, side)] < centre);
        }
    out[(z * side + y) * side + x] = bits;
}

#define THREAD(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)

// A warp is made of threads that follow each other in x. Here they take neighbouring pixels ...
__global__ void image_straight(const unsigned char *in, unsigned long long *out, int width,
                               int height) {
    pixel(in, out, width, height, THREAD(x), THREAD(y));
}

// ... and here pixels a row apart, each in a cache line of its own.
__global__ void image_swapped(const unsigned char *in, unsigned long long *out, int width,
                              int height) {
    pixel(in, out, width, height, THREAD(y), THREAD(x));
}

__global__ void volume_straight(const unsigned char *in, unsigned *out, int side) {
    voxel(in, out, side, THREAD(x), THREAD(y), THREAD(z));
}

// The threads of a warp take voxels a whole slice apart.
__global__ void volume_swapped(const unsigned char *in, unsigned *out, int side) {
    voxel(in, out, side, THREAD(z), THREAD(y), THREAD(x));
}
