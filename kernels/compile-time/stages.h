// PIPELINE is STAGES statements that mix `x`, written out as a code generator would write them.
// Each has a constant of its own, so the compiler can neither merge them nor roll them into a loop.
#define STAGES_1(k) x = (x ^ x >> 15) * (2 * (k) + 3);
#define STAGES_4(k) STAGES_1(k) STAGES_1(k + 1) STAGES_1(k + 2) STAGES_1(k + 3)
#define STAGES_16(k) STAGES_4(k) STAGES_4(k + 4) STAGES_4(k + 8) STAGES_4(k + 12)
#define STAGES_64(k) STAGES_16(k) STAGES_16(k + 16) STAGES_16(k + 32) STAGES_16(k + 48)
#define STAGES_256(k) STAGES_64(k) STAGES_64(k + 64) STAGES_64(k + 128) STAGES_64(k + 192)
#define STAGES_1024(k) STAGES_256(k) STAGES_256(k + 256) STAGES_256(k + 512) STAGES_256(k + 768)
#define STAGES_4096(k)                                                                             \
    STAGES_1024(k) STAGES_1024(k + 1024) STAGES_1024(k + 2048) STAGES_1024(k + 3072)

#define PASTE(count) STAGES_##count(0)
#define EXPAND(count) PASTE(count)
#define PIPELINE EXPAND(STAGES)
