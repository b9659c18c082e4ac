#define KS_DECLARE_ks_constant(name)

// Without cl_khr_fp16 a half can be pointed to but not read, so its elements are bits.
#define KS_ELEMENT(name) KS_JOIN(KS_ELEMENT_, KS_SIZE_##name)(KS_TYPE_##name)
#define KS_ELEMENT_1(type) type
#define KS_ELEMENT_2(type) KS_JOIN(KS_SHORT_, type)
#define KS_ELEMENT_4(type) type
#define KS_ELEMENT_8(type) type
#define KS_ELEMENT_16(type) type
#define KS_SHORT_short short
#define KS_SHORT_ushort ushort
#define KS_SHORT_half ushort

#define KS_TABLE_ks_global(name) __global const KS_ELEMENT(name) *restrict name
#define KS_READ_ks_global(name, index) name[index]

#define KS_TABLE_ks_constant(name) __constant KS_ELEMENT(name) * name
#define KS_READ_ks_constant(name, index) name[index]

// Images hold unsigned bits in one channel, since PoCL has no CL_RG. A texel has 4 bytes at most.
#define KS_TEXEL_1(name, index) (uchar) read_imageui(name, (int)index).x
#define KS_TEXEL_2(name, index) (ushort) read_imageui(name, (int)index).x
#define KS_TEXEL_4(name, index) read_imageui(name, (int)index).x
#define KS_TEXEL_8(name, index) ks_two_texels(name, (int)index)
#define KS_TEXEL_16(name, index) ks_four_texels(name, (int)index)
#ifdef __IMAGE_SUPPORT__
static inline uint2 ks_two_texels(__read_only image1d_buffer_t ks_image, int ks_index) {
    return (uint2)(read_imageui(ks_image, 2 * ks_index).x,
                   read_imageui(ks_image, 2 * ks_index + 1).x);
}

static inline uint4 ks_four_texels(__read_only image1d_buffer_t ks_image, int ks_index) {
    return (uint4)(ks_two_texels(ks_image, 2 * ks_index),
                   ks_two_texels(ks_image, 2 * ks_index + 1));
}
#endif

#define KS_TABLE_ks_texture(name) __read_only image1d_buffer_t name
#define KS_READ_ks_texture(name, index)                                                            \
    KS_JOIN(as_, KS_ELEMENT(name))(KS_JOIN(KS_TEXEL_, KS_SIZE_##name)(name, index))

// Two parameters; the host knows the first by its name. KS_STAGE clears it, and until then reads
// give 0, not what an earlier kernel left in local memory. Inlining removes the test.
#define KS_TABLE_ks_shared(name)                                                                   \
    __global const KS_ELEMENT(name) * ks_source_##name, __local KS_ELEMENT(name) * name
#define KS_PASS_ks_shared(name) ks_source_##name, name
#define KS_READ_ks_shared(name, index) ((KS_ELEMENT(name))(ks_source_##name ? 0 : name[index]))
#define KS_STAGE_ks_shared(name)                                                                   \
    do {                                                                                           \
        int ks_first =                                                                             \
            get_local_id(0) +                                                                      \
            get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));           \
        int ks_step = get_local_size(0) * get_local_size(1) * get_local_size(2);                   \
        for (int ks_at = ks_first; ks_source_##name && ks_at < KS_COUNT_##name; ks_at += ks_step)  \
            name[ks_at] = ks_source_##name[ks_at];                                                 \
        ks_source_##name = 0;                                                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
    } while (0)
