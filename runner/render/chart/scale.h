/* The range and ticks of one axis of a figure. */
#pragma once

#include "render/chart/chart.h"

enum { NUMBER_WIDTH = 6 }; /* in characters: a tick's number and the gap beside it */

struct tick {
    double at;
    const char *label;
};

struct scale {
    const char *label; /* with its unit */
    double low, high;
    bool is_log;
    bool is_numeric; /* its ticks are not users' text, and may hold gnuplot's markup */
    double unit;     /* a tick of 1 stands for this value */
    LIST(struct tick) ticks;
};

/* The least and greatest of some numbers. A zeroed one is empty. */
struct extent {
    double least, greatest;
    bool is_set;
};

void extent_add(struct extent *extent, double number); /* ignores NaN */
bool extent_spans(struct extent extent, double factor);

/* A scale for measured values. `suits_log` decides if the dimension has SCALING_AUTO. `room` is
 * how many ticks fit along the axis. */
struct scale scale_of_values(struct arena *arena, struct dimension dimension, struct extent extent,
                             bool suits_log, bool from_zero, double room);
/* A scale for ascending parameter values. `room` is how many characters fit along the axis. */
struct scale scale_of_settings(struct arena *arena, struct dimension dimension, value_list numbers,
                               size_t room);
/* Positions 0, 1 and so on, of which at most `most` are named, in about `width` characters each. */
struct scale scale_of_names(struct arena *arena, const char *label, value_list names, size_t most,
                            size_t width);

/* The value at a fraction of the way from low to high, which may lie beyond them. */
double scale_at(const struct scale *scale, double fraction);
size_t scale_widest_tick(const struct scale *scale); /* in characters */
