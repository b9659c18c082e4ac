/* What the placing of each kind of chart has in common. Private to figure/. */
#pragma once

#include "render/chart/layout.h"

enum { MAX_SYMBOLS = 40 };

/* Finds a value among those of an axis. */
struct positions {
    value_list values;
    struct hash_index index;
};

/* The caller releases their index. */
struct positions positions_of(struct arena *arena, value_list values, bool keeps_order);
size_t position_of(struct positions *positions, struct value value);

struct extent extent_of_values(const struct chart *chart, bool with_intervals);
/* Gives each name equal room across the plot. */
void place_names(struct arena *arena, struct layout *layout, const char *label, value_list names);

void place_lines(struct arena *arena, struct chart *chart, struct layout *layout);
void place_roofline(struct arena *arena, struct chart *chart, struct layout *layout);
