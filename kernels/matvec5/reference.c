// In double precision. Component j of vector i is at i * vector_step + j * component_step.
#include <stddef.h>

void multiply(const float *m, const float *x, float *y, size_t n, size_t vector_step,
              size_t component_step) {
    for (size_t i = 0; i < n; i++)
        for (size_t row = 0; row < 5; row++) {
            double sum = 0;
            for (size_t j = 0; j < 5; j++)
                sum += (double)m[5 * row + j] * x[i * vector_step + j * component_step];
            y[i * vector_step + row * component_step] = (float)sum;
        }
}
