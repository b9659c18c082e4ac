// In GLSL, KS_TABLE declares a whole block: layout(binding = 0) KS_TABLE(name);
#extension GL_EXT_scalar_block_layout : enable
#define KS_DECLARE_ks_constant(name)

#define KS_TABLE_ks_global(name) readonly buffer ks_table_##name { KS_TYPE_##name name[]; }
#define KS_READ_ks_global(name, index) name[index]

// The name belongs to another kernel of the source. Vulkan's tables are never textures.
#define KS_TABLE_ks_texture(name) KS_TABLE_ks_global(name)
#define KS_READ_ks_texture(name, index) name[index]

#define KS_TABLE_ks_constant(name) \
    layout(std430) uniform ks_table_##name { KS_TYPE_##name name[KS_COUNT_##name]; }
#define KS_READ_ks_constant(name, index) name[index]

// The host knows the block by the start of its name.
#define KS_TABLE_ks_shared(name) \
    readonly buffer ks_staged_##name { KS_TYPE_##name ks_source_##name[]; }; \
    shared KS_TYPE_##name name[KS_COUNT_##name]
#define KS_READ_ks_shared(name, index) name[index]
#define KS_STAGE_ks_shared(name) \
    for (uint ks_at = gl_LocalInvocationIndex; ks_at < KS_COUNT_##name; \
         ks_at += gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z) \
        name[ks_at] = ks_source_##name[ks_at]; \
    barrier()

// GLSL has no cast to void.
#undef KS_STAGE_ks_global
#undef KS_STAGE_ks_constant
#undef KS_STAGE_ks_texture
#define KS_STAGE_ks_global(name)
#define KS_STAGE_ks_constant(name)
#define KS_STAGE_ks_texture(name)
