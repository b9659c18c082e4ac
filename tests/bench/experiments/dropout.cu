// The gradient of dropout. A thread handles four elements, and has one bit for each in its mask.

// Philox 4x32 with ten rounds, of Salmon, Moraes, Dror and Shaw (2011).
static __device__ unsigned draw_mask(unsigned thread) {
    uint4 x = {thread, 0, 0, 0};
    for (unsigned round = 0; round < 10; round++) {
        unsigned long long p = 0xd2511f53ull * x.x, q = 0xcd9e8d57ull * x.z;
        x = {unsigned(q >> 32) ^ x.y ^ (round * 0x9e3779b9u), unsigned(q),
             unsigned(p >> 32) ^ x.w ^ (round * 0xbb67ae85u), unsigned(p)};
    }
    return x.x >> 31 | x.y >> 31 << 1 | x.z >> 31 << 2 | x.w >> 31 << 3;
}

__global__ void store_masks(unsigned char *masks) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    masks[i] = draw_mask(i);
}

__global__ void dropout(const float4 *in, const unsigned char *masks, float4 *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 x = in[i];
    unsigned mask = READS_MASKS ? masks[i] : draw_mask(i);
    out[i] = {x.x * (mask & 1 ? 2 : 0), x.y * (mask & 2 ? 2 : 0), x.z * (mask & 4 ? 2 : 0),
              x.w * (mask & 8 ? 2 : 0)};
}
