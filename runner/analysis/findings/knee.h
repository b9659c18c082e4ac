/* The knee: where time that has stayed flat along an axis starts to grow. */
#pragma once

#include "analysis/findings/axis_curve.h"

/* The fewest values that can show one. */
enum { KNEE_MIN_POINTS = 4 };

struct knee {
    axis_curve curve;
    /* NULL if no knee is shown. Otherwise the last level of the flat stretch. */
    const struct curve_point *at;
    double spread; /* the most that a time in that stretch can be over another */
    /* The knee may truly be at `earliest`, or anywhere from there to just before `risen`. */
    const struct curve_point *earliest, *risen;
};

/* Of the fastest case at each number on the axis. */
struct knee knee_find(const struct dataset *data, row_list rows, const struct column *axis);
