// Gradient noise from its definition, in double precision: every corner of a pixel's cell adds a
// ramp along its gradient, under a weight that falls to zero a cell away.
#include <math.h>

static double weight(double distance) {
    double t = 1 - fabs(distance);
    return 6 * t * t * t * t * t - 15 * t * t * t * t + 10 * t * t * t;
}

static void sum_corners(const int *perm, const float *gradients, float *image, int side, int period,
                        int interpolate) {
#pragma omp parallel for
    for (int pixel = 0; pixel < side * side; pixel++) {
        int across = pixel % side, down = pixel / side;
        double sum = 0;
        for (int scale = 1; scale <= 2; scale++) {
            double x = (across + 0.5) * scale * 23 / 64, y = (down + 0.5) * scale * 23 / 64;
            for (int corner = 0; corner < 4; corner++) {
                int column = (int)x + corner % 2, row = (int)y + corner / 2;
                int hash = perm[(perm[column % period] + row) % period];
                double gx = gradients[hash], gy = gradients[(hash + 1) % period];
                double dx = x - column, dy = y - row;
                sum +=
                    interpolate ? weight(dx) * weight(dy) * (gx * dx + gy * dy) / scale : gx + gy;
            }
        }
        image[pixel] = (float)sum;
    }
}

void perlin(const int *perm, const float *gradients, float *image, int side, int period) {
    sum_corners(perm, gradients, image, side, period, 1);
}

void loads_only(const int *perm, const float *gradients, float *image, int side, int period) {
    sum_corners(perm, gradients, image, side, period, 0);
}
