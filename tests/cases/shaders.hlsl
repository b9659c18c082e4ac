#ifdef KS_KERNEL_global_scalar
int n;
#else
[[vk::push_constant]] cbuffer Scalars { int n; };
#endif
[[vk::constant_id(1)]] const float FACTOR = 0;
#ifdef UNNUMBERED
StructuredBuffer<float> src;
RWStructuredBuffer<float> dst;
#else
[[vk::binding(1)]] RWStructuredBuffer<float> dst;
StructuredBuffer<float> src : register(t0);
#endif

[numthreads(KS_BLOCK_X, 1, 1)] void scale(uint3 id : SV_DispatchThreadID) {
    uint count, stride;
    dst.GetDimensions(count, stride);
    if (id.x < count && id.x < n + 1)
        dst[id.x] = FACTOR * src[id.x];
}

[numthreads(KS_BLOCK_X, 1, 1)] void global_scalar(uint3 id : SV_DispatchThreadID) {
    dst[id.x] = n * src[id.x];
}
