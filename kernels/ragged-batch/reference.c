// Reads the values in the order in which they lie, and sums each column in double precision.
#include <stdlib.h>

void project(const float *values, const float *vectors, const int *start, float *out, int arrays,
             int rows) {
    double *totals = calloc((size_t)start[arrays], sizeof *totals);
    for (int k = 0; k < arrays; k++)
        for (int row = 0; row < rows; row++, vectors++)
            for (int column = start[k]; column < start[k + 1]; column++)
                totals[column] += (double)*vectors * *values++;
    for (int column = 0; column < start[arrays]; column++)
        out[column] = (float)totals[column];
    free(totals);
}
