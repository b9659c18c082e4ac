#include <math.h>

static double pixel(const float *in, int side, int x, int y) {
    x = x < 0 ? 0 : x < side ? x : side - 1;
    y = y < 0 ? 0 : y < side ? y : side - 1;
    return in[y * side + x];
}

void rotate(const float *in, float *out, int side, float cosine, float sine) {
    double centre = (side - 1) / 2.0;
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            double x = centre + (column - centre) * cosine - (row - centre) * sine;
            double y = centre + (column - centre) * sine + (row - centre) * cosine, sum = 0;
            for (int j = (int)floor(y); j < y + 1; j++)
                for (int i = (int)floor(x); i < x + 1; i++)
                    sum += (1 - fabs(x - i)) * (1 - fabs(y - j)) * pixel(in, side, i, j);
            out[row * side + column] = (float)sum;
        }
}
