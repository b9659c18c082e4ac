// The kernels of the STREAM benchmark, and a dot product. A thread takes a pair of doubles, since
// 16 bytes are the most that one instruction moves, and it takes that many in flight to fill the
// bus.

__global__ void copy(const double2 *a, double2 *c, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs)
        c[i] = a[i];
}

// copy, scaled.
__global__ void mul(const double2 *a, double2 *c, double scale, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs)
        c[i] = make_double2(scale * a[i].x, scale * a[i].y);
}

// Two reads for each write.
__global__ void add(const double2 *a, const double2 *b, double2 *c, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs)
        c[i] = make_double2(a[i].x + b[i].x, a[i].y + b[i].y);
}

// mul and add in one.
__global__ void triad(const double2 *a, const double2 *b, double2 *c, double scale, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs)
        c[i] = make_double2(a[i].x + scale * b[i].x, a[i].y + scale * b[i].y);
}

// Reads alone. Each block, of a power of two threads, leaves the dot product of `part` pairs.
__global__ void dot_product(const double2 *a, const double2 *b, double *sums, int pairs, int part) {
    __shared__ double partial[1024];
    int end = min(pairs, (blockIdx.x + 1) * part);
    double sum = 0;
    for (int i = blockIdx.x * part + threadIdx.x; i < end; i += blockDim.x)
        sum += a[i].x * b[i].x + a[i].y * b[i].y;
    partial[threadIdx.x] = sum;
    for (int active = blockDim.x / 2; active > 0; active /= 2) {
        __syncthreads();
        if (threadIdx.x < active)
            partial[threadIdx.x] += partial[threadIdx.x + active];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}
