// The kernel that measures a device's ceilings, in what CUDA, OpenCL and C have in common. Each
// worker leaves a number in `results`, by which the host knows that it did all of its work.
enum { FILL, COPY, UPDATE, READ, FLOATS, DOUBLES };

typedef unsigned int u32;

// A GPU's workers take turns element by element; on a CPU each has a range, and wide vectors.
#if !IS_GPU
#if defined(__AVX512F__)
#define BYTES 64
#elif defined(__AVX__)
#define BYTES 32
#else
#define BYTES 16
#endif
typedef u32 words __attribute__((vector_size(BYTES)));
typedef float floats __attribute__((vector_size(BYTES)));
#if HAS_DOUBLE
typedef double doubles __attribute__((vector_size(BYTES)));
#endif
#define EACH(i, count)                                                                             \
    for (u32 i = count / workers * worker; i < count / workers * (worker + 1); i++)
// A core fetches ahead in each stream that it follows, so several streams are faster than one.
#define STREAMS 4
#define EACH_IN_STREAMS(i, count)                                                                  \
    EACH(at, count / STREAMS)                                                                      \
    UNROLLED for (u32 s = 0; s < STREAMS; s++) for (u32 i = at + s * (count / STREAMS), once = 1;  \
                                                    once; once = 0)
#define ADD(sum, more) sum += more
#else
typedef uint4 words;
typedef float floats;
#if HAS_DOUBLE
typedef double doubles;
#endif
#define EACH(i, count) for (u32 i = worker; i < count; i += workers)
#define EACH_IN_STREAMS EACH
#define ADD(sum, more) sum.x += more.x, sum.y += more.y, sum.z += more.z, sum.w += more.w
#endif

#define LANES(vector, type) (u32)(sizeof(vector) / sizeof(type))

// Enough chains to hide the latency of a multiply-add. Each lane of chain c starts at c and gains
// `one` a step, so what is returned is the number of multiply-adds.
#define CHAINS 12
#define DEFINE_ARITHMETIC(name, vector, type)                                                      \
    FUNCTION u32 name(u32 steps, type one) {                                                       \
        union {                                                                                    \
            vector all;                                                                            \
            type lane[LANES(vector, type)];                                                        \
        } x;                                                                                       \
        for (u32 l = 0; l < LANES(vector, type); l++)                                              \
            x.lane[l] = one;                                                                       \
        vector ones = x.all, chains[CHAINS];                                                       \
        UNROLLED for (int c = 0; c < CHAINS; c++) chains[c] = ones * (type)c;                      \
        for (u32 step = 0; step < steps; step += 16)                                               \
            UNROLLED for (int s = 0; s < 16; s++) UNROLLED for (int c = 0; c < CHAINS; c++)        \
                chains[c] = chains[c] * ones + ones;                                               \
        u32 done = 0;                                                                              \
        UNROLLED for (int c = 0; c < CHAINS; c++) {                                                \
            x.all = chains[c];                                                                     \
            for (u32 l = 0; l < LANES(vector, type); l++)                                          \
                done += (u32)x.lane[l] - (u32)c;                                                   \
        }                                                                                          \
        return done;                                                                               \
    }

DEFINE_ARITHMETIC(multiply_floats, floats, float)
#if HAS_DOUBLE
DEFINE_ARITHMETIC(multiply_doubles, doubles, double)
#endif

// `amount` is a number of words, or of steps. Word j holds j * `factor`: memory may compress a
// constant. PoCL 7 aborts if it inlines this function.
#if defined(KERNEL) && !IS_GPU
#define APART __attribute__((noinline))
#else
#define APART
#endif
APART FUNCTION u32 work(u32 test, GLOBAL words *a, GLOBAL words *b, u32 amount, u32 factor,
                        u32 worker, u32 workers) {
    union {
        u32 lane[LANES(words, u32)];
        words all;
    } x = {{0}};
    u32 count = amount / LANES(words, u32), total = 0;
    switch (test) {
    case FILL:
        EACH(i, count) {
            for (u32 l = 0; l < LANES(words, u32); l++)
                x.lane[l] = (i * LANES(words, u32) + l) * factor;
            a[i] = x.all;
        }
        return 0;
    case COPY:
        EACH(i, count)
            b[i] = a[i];
        return 0;
    case UPDATE:
        for (u32 l = 0; l < LANES(words, u32); l++)
            x.lane[l] = 1;
        EACH_IN_STREAMS(i, count) {
            words first = a[i], second = b[i];
            ADD(first, x.all), ADD(second, x.all);
            a[i] = first, b[i] = second;
        }
        return 0;
    case READ: {
        words sum = x.all;
        EACH_IN_STREAMS(i, count) {
            words first = a[i], second = b[i];
            ADD(sum, first), ADD(sum, second);
        }
        x.all = sum;
        for (u32 l = 0; l < LANES(words, u32); l++)
            total += x.lane[l];
        return total;
    }
    case FLOATS: return multiply_floats(amount, (float)factor);
#if HAS_DOUBLE
    case DOUBLES: return multiply_doubles(amount, (double)factor);
#endif
    default: return 0;
    }
}

// A launch takes the window of the buffers that begins at word `start`. A worker's result adds up
// from the first window on. A GPU has one window, and an offset would cost it registers.
#define START (IS_GPU ? 0 : start)
#define PARAMETERS                                                                                 \
    u32 test, GLOBAL u32 *a, GLOBAL u32 *b, GLOBAL u32 *results, u32 start, u32 amount,            \
        u32 factor, u32 workers
#define WORK(worker)                                                                               \
    results[worker] = (START ? results[worker] : 0) + work(test, (GLOBAL words *)(a + START),      \
                                                           (GLOBAL words *)(b + START), amount,    \
                                                           factor, worker, workers)

#ifdef KERNEL
KERNEL ks_ceiling(PARAMETERS) {
    WORK(GLOBAL_ID);
}
#else
void ks_ceiling(PARAMETERS) {
#pragma omp parallel for
    for (u32 worker = 0; worker < workers; worker++)
        WORK(worker);
}
#endif
