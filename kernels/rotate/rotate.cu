// Rotates a square image about its centre, with bilinear filtering. A pixel's centre is at a half.

static __device__ int2 own_pixel() {
    return make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

// Sets this thread's pixel to sample(x, y), at the place that the pixel comes from.
template <class function>
static __device__ void rotate(float *out, int side, float cosine, float sine, function sample) {
    int2 pixel = own_pixel();
    float centre = side / 2.0f, x = pixel.x + 0.5f - centre, y = pixel.y + 0.5f - centre;
    if (pixel.x < side && pixel.y < side)
        out[pixel.y * side + pixel.x] =
            sample(centre + x * cosine - y * sine, centre + x * sine + y * cosine);
}

// Mixes the four pixels around a place, which read(column, row) gives.
template <class function> static __device__ float mix_four(float x, float y, function read) {
    int left = floorf(x - 0.5f), top = floorf(y - 0.5f);
    float across = x - 0.5f - left, down = y - 0.5f - top;
    float upper = (1 - across) * read(left, top) + across * read(left + 1, top);
    float lower = (1 - across) * read(left, top + 1) + across * read(left + 1, top + 1);
    return (1 - down) * upper + down * lower;
}

__global__ void from_buffer(const float *in, float *out, int side, float cosine, float sine) {
    auto read = [=](int x, int y) {
        return in[min(max(y, 0), side - 1) * side + min(max(x, 0), side - 1)];
    };
    rotate(out, side, cosine, sine, [=](float x, float y) { return mix_four(x, y, read); });
}

__global__ void four_reads(cudaTextureObject_t in, float *out, int side, float cosine, float sine) {
    auto read = [=](int x, int y) { return tex2D<float>(in, x + 0.5f, y + 0.5f); };
    rotate(out, side, cosine, sine, [=](float x, float y) { return mix_four(x, y, read); });
}

__global__ void one_read(cudaTextureObject_t in, float *out, int side, float cosine, float sine) {
    rotate(out, side, cosine, sine, [=](float x, float y) { return tex2D<float>(in, x, y); });
}
