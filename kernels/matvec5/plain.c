// y = M x for n vectors of five floats, with M in row order. Both the scalar variant and the
// vectorised one are this file: they differ in VECTORISE and in their flags.
#include <stddef.h>

// A copy of the matrix, which the compiler can keep in registers as no store can change it.
struct matrix {
    float at[5][5];
};

// One vector, whose components are `step` apart.
static inline void multiply(const struct matrix *m, const float *x, float *y, size_t step) {
    float x0 = x[0], x1 = x[step], x2 = x[2 * step], x3 = x[3 * step], x4 = x[4 * step];
    for (size_t row = 0; row < 5; row++) {
        const float *r = m->at[row];
        y[row * step] = r[0] * x0 + r[1] * x1 + r[2] * x2 + r[3] * x3 + r[4] * x4;
    }
}

// An array of structs: each vector's components lie together.
void structs(const float *matrix, const float *x, float *y, size_t n) {
    struct matrix m = *(const struct matrix *)matrix;
#pragma omp parallel for simd if (simd : VECTORISE) firstprivate(m)
    for (size_t i = 0; i < n; i++)
        multiply(&m, &x[5 * i], &y[5 * i], 1);
}

// A struct of arrays: all first components, then all second ones.
void arrays(const float *matrix, const float *x, float *y, size_t n) {
    struct matrix m = *(const struct matrix *)matrix;
#pragma omp parallel for simd if (simd : VECTORISE) firstprivate(m)
    for (size_t i = 0; i < n; i++)
        multiply(&m, &x[i], &y[i], n);
}
