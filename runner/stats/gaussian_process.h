/* Gaussian-process regression: predicts a target, and its uncertainty, at points not yet measured.
 *
 * Two points correlate by exp(-sum of weight * distance), where the sum is over their features. A
 * feature's distance is its difference, up to 1. So a feature in [0, 1] is a scale, and one with
 * whole numbers is a category. The methods are in Rasmussen and Williams, Gaussian Processes for
 * Machine Learning, chapters 2 and 5. */
#pragma once

#include "base/memory.h"

/* Feature `f` of point `i` is features[f * count + i]. */
struct gp_points {
    size_t count, width;
    double *features;
};

struct gp_parameters {
    double *weights; /* one for each feature */
    double noise;    /* the variance of a measurement, as a share of the targets' variance */
};

/* Finds the parameters that make the targets most likely. The cost is cubic in their number. */
struct gp_parameters gp_fit(struct gp_points points, const double *targets, struct arena *arena);

/* What is known of some candidates' targets. */
struct gp_prediction {
    struct gp_points candidates;
    struct gp_parameters parameters;
    double *means, *variances; /* by candidate */
    double scale;              /* the variance of a target about which nothing is known */
    LIST(double *) factors;    /* each explains a part of the candidates' correlations */
};

struct gp_prediction gp_predict(struct gp_points points, const double *targets,
                                struct gp_parameters parameters, struct gp_points candidates,
                                struct arena *arena);
/* Lowers the variances as if this candidate had been measured. The means stay. */
void gp_assume_measured(struct gp_prediction *prediction, size_t candidate, struct arena *arena);
/* By how much the candidate's target is expected to fall below `best`; a higher one counts as 0. */
double gp_expected_improvement(const struct gp_prediction *prediction, size_t candidate,
                               double best);
