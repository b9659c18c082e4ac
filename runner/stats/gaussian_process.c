#include "stats/gaussian_process.h"

#include <math.h>
#include <string.h>

/* The lesser of the difference and 1, in a form that compilers vectorize. */
static double distance(double a, double b) {
    double difference = fabs(a - b);
    return (difference + 1 - fabs(difference - 1)) / 2;
}

/* Correlates point `index` of `own` with the first `count` of `others`. */
static void correlate(struct gp_points own, size_t index, struct gp_points others, size_t count,
                      const double *weights, double *restrict correlations) {
    memset(correlations, 0, count * sizeof *correlations);
    for (size_t f = 0; f < own.width; f++) {
        const double *column = others.features + f * others.count;
        double feature = own.features[f * own.count + index], weight = weights[f];
        for (size_t i = 0; i < count; i++)
            correlations[i] -= weight * distance(feature, column[i]);
    }
    for (size_t i = 0; i < count; i++)
        correlations[i] = exp(correlations[i]);
}

static void add_scaled(double *restrict sums, double factor, const double *terms, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += factor * terms[i];
}

static double dot(const double *a, const double *b, size_t count) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

/* The measured points under one set of parameters. Its matrices are lower triangles. */
struct regression {
    size_t count;
    double *correlations;
    double *whitening; /* the inverse of the Cholesky factor of the correlations plus noise */
    double *residuals; /* the targets less the mean, whitened */
    double mean, scale;
};

static struct regression regress(struct gp_points points, const double *targets,
                                 struct gp_parameters parameters, struct arena *arena) {
    size_t count = points.count;
    struct regression fit = {count, arena_new(arena, count * count, sizeof(double)),
                             arena_new(arena, count * count, sizeof(double)),
                             .residuals = arena_new(arena, count, sizeof(double))};
    double *ones = arena_new(arena, count, sizeof *ones);
    for (size_t i = 0; i < count; i++) {
        double *correlations = fit.correlations + i * count, *row = fit.whitening + i * count;
        double unexplained = 1 + parameters.noise;
        correlate(points, i, points, i, parameters.weights, correlations);
        for (size_t j = 0; j < i; j++) {
            double factor = dot(fit.whitening + j * count, correlations, j + 1);
            add_scaled(row, -factor, fit.whitening + j * count, j + 1);
            unexplained -= factor * factor;
        }
        row[i] = 1;
        for (size_t j = 0; j <= i; j++)
            ones[i] += row[j] /= sqrt(fmax(unexplained, parameters.noise));
        fit.residuals[i] = dot(row, targets, i + 1);
    }
    fit.mean = dot(ones, fit.residuals, count) / dot(ones, ones, count);
    add_scaled(fit.residuals, -fit.mean, ones, count);
    /* The floor leaves equal targets uncertain, and most of all far from the points. */
    fit.scale = fmax(dot(fit.residuals, fit.residuals, count) / (double)count, 1e-4);
    return fit;
}

/* The slope of the log likelihood along the logarithm of each weight, and then of the noise. */
static void find_slopes(struct gp_points points, const double *targets,
                        struct gp_parameters parameters, double *slopes) {
    struct arena arena = {0};
    struct regression fit = regress(points, targets, parameters, &arena);
    size_t count = points.count;
    double *solved = arena_new(&arena, count, sizeof *solved),
           *row = arena_new(&arena, count, sizeof *row),
           *distances = arena_new(&arena, count, sizeof *distances);
    for (size_t i = 0; i < count; i++)
        add_scaled(solved, fit.residuals[i], fit.whitening + i * count, i + 1);
    memset(slopes, 0, (points.width + 1) * sizeof *slopes);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j <= i; j++)
            row[j] = solved[i] * solved[j] / fit.scale;
        for (size_t k = i; k < count; k++)
            add_scaled(row, -fit.whitening[k * count + i], fit.whitening + k * count, i + 1);
        slopes[points.width] += row[i] * parameters.noise / 2;
        for (size_t j = 0; j < i; j++)
            row[j] *= fit.correlations[i * count + j];
        for (size_t f = 0; f < points.width; f++) {
            const double *column = points.features + f * count;
            for (size_t j = 0; j < i; j++)
                distances[j] = distance(column[i], column[j]);
            slopes[f] -= parameters.weights[f] * dot(row, distances, i);
        }
    }
    arena_release(&arena);
}

/* Few points say little about many weights, so each parameter has a log-normal prior. */
static const double USUAL_WEIGHTS = 1; /* all together */
static const double USUAL_NOISE = 0.01, PRIOR_DEVIATION = 1.5;
enum { FITTING_STEPS = 10 };

/* Climbs by Riedmiller and Braun's Rprop, which uses only the signs of the slopes. */
struct gp_parameters gp_fit(struct gp_points points, const double *targets, struct arena *arena) {
    size_t count = points.width + 1;
    double *values = arena_new(arena, count, sizeof *values),
           *shifts = arena_new(arena, count, sizeof *shifts),
           *moves = arena_new(arena, count, sizeof *moves),
           *slopes = arena_new(arena, count, sizeof *slopes);
    for (int step = 0;; step++) {
        for (size_t i = 0; i < count; i++)
            values[i] = exp(shifts[i]) *
                        (i < points.width ? USUAL_WEIGHTS / (double)points.width : USUAL_NOISE);
        struct gp_parameters parameters = {values, values[points.width]};
        if (step == FITTING_STEPS)
            return parameters;
        find_slopes(points, targets, parameters, slopes);
        for (size_t i = 0; i < count; i++) {
            double slope = slopes[i] - shifts[i] / (PRIOR_DEVIATION * PRIOR_DEVIATION);
            moves[i] = step ? moves[i] * (slope * moves[i] > 0 ? 1.2 : -0.5) : copysign(0.5, slope);
            shifts[i] += moves[i];
        }
    }
}

static void add_factor(struct gp_prediction *prediction, double *factor, struct arena *arena) {
    LIST_ADD(arena, prediction->factors, factor);
    for (size_t i = 0; i < prediction->candidates.count; i++)
        prediction->variances[i] -= prediction->scale * factor[i] * factor[i];
}

struct gp_prediction gp_predict(struct gp_points points, const double *targets,
                                struct gp_parameters parameters, struct gp_points candidates,
                                struct arena *arena) {
    struct regression fit = regress(points, targets, parameters, arena);
    size_t count = candidates.count;
    struct gp_prediction prediction = {candidates, parameters,
                                       arena_new(arena, count, sizeof(double)),
                                       arena_new(arena, count, sizeof(double)), .scale = fit.scale};
    double *correlations = arena_new(arena, points.count * count, sizeof *correlations);
    for (size_t i = 0; i < count; i++) {
        prediction.means[i] = fit.mean;
        prediction.variances[i] = fit.scale;
    }
    for (size_t i = 0; i < points.count; i++) {
        double *factor = arena_new(arena, count, sizeof *factor);
        correlate(points, i, candidates, count, parameters.weights, correlations + i * count);
        for (size_t j = 0; j <= i; j++)
            add_scaled(factor, fit.whitening[i * points.count + j], correlations + j * count,
                       count);
        add_scaled(prediction.means, fit.residuals[i], factor, count);
        add_factor(&prediction, factor, arena);
    }
    return prediction;
}

void gp_assume_measured(struct gp_prediction *prediction, size_t candidate, struct arena *arena) {
    struct gp_points candidates = prediction->candidates;
    double *factor = arena_new(arena, candidates.count, sizeof *factor);
    correlate(candidates, candidate, candidates, candidates.count, prediction->parameters.weights,
              factor);
    EACH(earlier, prediction->factors)
        add_scaled(factor, -(*earlier)[candidate], *earlier, candidates.count);
    double deviation = sqrt(fmax(factor[candidate], 0) + prediction->parameters.noise);
    for (size_t i = 0; i < candidates.count; i++)
        factor[i] /= deviation;
    add_factor(prediction, factor, arena);
}

double gp_expected_improvement(const struct gp_prediction *prediction, size_t candidate,
                               double best) {
    double deviation = sqrt(fmax(prediction->variances[candidate], 1e-12));
    double z = (best - prediction->means[candidate]) / deviation;
    return deviation * (z * erfc(-z / M_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
}
