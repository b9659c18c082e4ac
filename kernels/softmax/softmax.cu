// The softmax of each row. One block holds one row in its registers, four elements to a load.
#define LOADS ((COLS / 4 + KS_BLOCK_X - 1) / KS_BLOCK_X)

template <typename Combine> __device__ float over_block(float value, Combine combine) {
    __shared__ float of_warps[KS_BLOCK_X / 32];
    for (int apart = 16; apart; apart /= 2)
        value = combine(value, __shfl_xor_sync(~0u, value, apart));
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warps[0];
    for (int warp = 1; warp < KS_BLOCK_X / 32; warp++)
        value = combine(value, of_warps[warp]);
    return value;
}

__global__ void softmax(const float4 *x, float4 *y) {
    size_t start = (size_t)blockIdx.x * (COLS / 4);
    float4 held[LOADS];
    float largest = -INFINITY, sum = 0;
    for (int i = 0, at = threadIdx.x; i < LOADS; i++, at += KS_BLOCK_X) {
        float4 v = held[i] =
            at < COLS / 4 ? x[start + at] : float4{-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        largest = fmaxf(largest, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    }
    largest = over_block(largest, [](float a, float b) { return fmaxf(a, b); });
    for (float4 &v : held) {
        v = {expf(v.x - largest), expf(v.y - largest), expf(v.z - largest), expf(v.w - largest)};
        sum += v.x + v.y + v.z + v.w;
    }
    float scale = 1 / over_block(sum, [](float a, float b) { return a + b; });
    for (int i = 0, at = threadIdx.x; i < LOADS && at < COLS / 4; i++, at += KS_BLOCK_X)
        y[start + at] = {held[i].x * scale, held[i].y * scale, held[i].z * scale,
                         held[i].w * scale};
}
