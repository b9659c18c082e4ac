// References and setups.
#include <stdlib.h>

void aborts(float *values, int n) {
    values[n - 1] = 1;
    abort();
}

void overruns(const float *in, float *out, int n) {
    for (int i = 0; i <= n; i++)
        out[i] = 2 * in[i % n];
}

void count(float *values, int n) {
    for (int i = 0; i < n; i++)
        values[i] = (float)i;
}

void count_in_twos(float *values, int n) {
    for (int i = 0; i < n; i++)
        values[i] = (float)(2 * i);
}
