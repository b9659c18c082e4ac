// Each placement has a parameter type of its own, so the signature shows which a kernel takes.

#define KS_TABLE_ks_global(name) const KS_TYPE_##name *__restrict__ name
#define KS_READ_ks_global(name, index) name[index]

struct ks_in_constant {
    char ks_unused;
};
KS_KIND(ks_in_constant, 'C');

#define KS_DECLARE_ks_constant(name)                                                               \
    __constant__ __align__(16) unsigned char ks_constant_##name[KS_COUNT_##name * KS_SIZE_##name];
#define KS_TABLE_ks_constant(name) ks_in_constant name
#define KS_READ_ks_constant(name, index) ((const KS_TYPE_##name *)ks_constant_##name)[index]

// Textures hold unsigned bits, which serves every element type.
struct ks_in_texture {
    cudaTextureObject_t ks_object;
};
KS_KIND(ks_in_texture, 'T');

#define KS_TEXEL_1 unsigned char
#define KS_TEXEL_2 unsigned short
#define KS_TEXEL_4 unsigned
#define KS_TEXEL_8 uint2
#define KS_TEXEL_16 uint4

template <class ks_type, class ks_texel>
__device__ __forceinline__ ks_type ks_fetch(ks_in_texture ks_table, int ks_index) {
    ks_texel ks_bits = tex1Dfetch<ks_texel>(ks_table.ks_object, ks_index);
    return reinterpret_cast<ks_type &>(ks_bits);
}

#define KS_TABLE_ks_texture(name) ks_in_texture name
#define KS_READ_ks_texture(name, index)                                                            \
    ks_fetch<KS_TYPE_##name, KS_JOIN(KS_TEXEL_, KS_SIZE_##name)>(name, index)

// `ks_staged` arrives null, so a kernel that forgets KS_STAGE faults instead of passing.
struct ks_in_shared {
    const void *ks_source, *ks_staged;
};
KS_KIND(ks_in_shared, 'S');

template <class ks_type>
__device__ __forceinline__ void ks_stage(ks_in_shared &ks_table, ks_type *ks_tile, int ks_count) {
    int ks_first = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    for (int ks_at = ks_first; ks_at < ks_count; ks_at += blockDim.x * blockDim.y * blockDim.z)
        ks_tile[ks_at] = ((const ks_type *)ks_table.ks_source)[ks_at];
    __syncthreads();
    ks_table.ks_staged = ks_tile;
}

#define KS_TABLE_ks_shared(name) ks_in_shared name
#define KS_PASS_ks_shared(name) name
#define KS_READ_ks_shared(name, index) ((const KS_TYPE_##name *)name.ks_staged)[index]
#define KS_STAGE_ks_shared(name)                                                                   \
    do {                                                                                           \
        __shared__ __align__(16) unsigned char ks_tile[KS_COUNT_##name * KS_SIZE_##name];          \
        ks_stage(name, (KS_TYPE_##name *)ks_tile, KS_COUNT_##name);                                \
    } while (0)
