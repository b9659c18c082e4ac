// All the vectors side by side are a matrix, so one call to OpenBLAS multiplies them.
#include <cblas.h>
#include <stddef.h>

// Left to itself, the library would take every core, whatever the case asks for.
__attribute__((constructor)) static void use_one_thread(void) {
    openblas_set_num_threads(1);
}

// The vectors are rows: Y = X M'.
void structs(const float *m, const float *x, float *y, size_t n) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)n, 5, 5, 1, x, 5, m, 5, 0, y, 5);
}

// The vectors are columns: Y = M X.
void arrays(const float *m, const float *x, float *y, size_t n) {
    int count = (int)n;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 5, count, 5, 1, m, 5, x, count, 0, y,
                count);
}
