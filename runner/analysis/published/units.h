/* The units of published numbers, as people spell them. */
#pragma once

#include "base/text.h"
#include "job/column_names.h"

struct published_unit {
    const char *spellings; /* as plain names, with spaces between */
    enum column_id measure;
    double factor; /* to that column's unit */
};

/* Small letters and digits, with underscores between words. "Time (µs)" is time_us, and "GB/s" is
 * gb_per_s. */
NEVER_NULL const char *plain_name(struct arena *arena, const char *text);
/* The unit that a text is, such as "(ms)"; or NULL. */
const struct published_unit *unit_named(struct arena *arena, const char *text);
/* The unit at the end of a plain name, or NULL. `rest` gets what comes before it. */
const struct published_unit *unit_at_end(struct arena *arena, const char *name, const char **rest);
