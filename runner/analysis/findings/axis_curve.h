/* Time along one axis, from the fastest case at each value, and the knee of that curve. */
#pragma once

#include "analysis/dataset/dataset.h"

struct curve_point {
    struct value value; /* of the axis's first column */
    const struct row *row;
    struct estimate time; /* of whichever case with this value is truly the fastest */
};

typedef LIST(struct curve_point) axis_curve;

/* The widening that makes all these rows' intervals hold at once. NaN if a time has no interval. */
struct margin rows_margin(row_list rows);

/* Numbers ascending, then words. An axis has several columns if it is a list of maps. Cases without
 * times, and those that the axis does not apply to, are left out. */
axis_curve axis_curve_of(const struct dataset *data, row_list rows, key_list axis,
                         struct margin margin);
/* The same, for the values that are numbers. */
axis_curve axis_curve_of_numbers(const struct dataset *data, row_list rows,
                                 const struct column *axis, struct margin margin);

/* Whether `point` is shown to take more than `factor` times as long as `other`. */
bool point_exceeds(const struct curve_point *point, double factor, const struct curve_point *other);

/* The fewest points that can show a knee. */
enum { KNEE_MIN_POINTS = 4 };

struct knee {
    axis_curve curve;
    /* The last point before time starts to grow, or NULL if the curve shows no knee. */
    const struct curve_point *at;
    double spread; /* the greatest ratio between two times up to the knee */
    /* The knee may truly be at `earliest`, or anywhere from there to just before `risen`. */
    const struct curve_point *earliest, *risen;
};

struct knee knee_find(const struct dataset *data, row_list rows, const struct column *axis);
