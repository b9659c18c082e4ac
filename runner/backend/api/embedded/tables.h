// One source for every placement of a read-only buffer. The build defines KS_PLACEMENT_name,
// KS_TYPE_name, KS_SIZE_name and KS_COUNT_name for each, and the backend what each placement does.
#define KS_JOIN(a, b) KS_JOIN_EXPANDED(a, b)
#define KS_JOIN_EXPANDED(a, b) a##b
#define KS_DECLARE(name) KS_JOIN(KS_DECLARE_, KS_PLACEMENT_##name)(name)
#define KS_TABLE(name) KS_JOIN(KS_TABLE_, KS_PLACEMENT_##name)(name)
#define KS_PASS(name) KS_JOIN(KS_PASS_, KS_PLACEMENT_##name)(name)
#define KS_STAGE(name) KS_JOIN(KS_STAGE_, KS_PLACEMENT_##name)(name)
#define KS_READ(name, index) KS_JOIN(KS_READ_, KS_PLACEMENT_##name)(name, (index))

#define KS_DECLARE_ks_global(name)
#define KS_DECLARE_ks_texture(name)
#define KS_DECLARE_ks_shared(name)
#define KS_PASS_ks_global(name) name
#define KS_PASS_ks_constant(name) name
#define KS_PASS_ks_texture(name) name
#define KS_STAGE_ks_global(name) (void)0
#define KS_STAGE_ks_constant(name) (void)0
#define KS_STAGE_ks_texture(name) (void)0
