#include <string.h>
typedef float eight __attribute__((vector_size(32), aligned(4)));
void right(const float *x, float *y, int n) {
    int i = 0;
    for (; i + 8 <= n; i += 8)
        *(eight *)(y + i) = 3 * *(const eight *)(x + i);
    for (; i < n; i++)
        y[i] = 3 * x[i];
}
// Loads a whole vector for the tail and stores only a part: it faults where x ends at a page's end.
void faulty(const float *x, float *y, int n) {
    for (int i = 0; i < n; i += 8) {
        eight v = 3 * *(const volatile eight *)(x + i);
        memcpy(y + i, &v, (n - i < 8 ? n - i : 8) * sizeof *y);
    }
}
