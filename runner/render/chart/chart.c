#include "render/chart/chart.h"

#include <ctype.h>
#include <string.h>

#include "base/units.h"

enum { MAX_NAME_WIDTH = 80 };

const char *const chart_kind_names[] = {"line",      "bar",      "heatmap", "samples",
                                        "breakdown", "roofline", "ratios"};

/* Small letters, digits and underscores, with a dash for any run of other characters. */
static const char *file_name(struct arena *arena, const char *name) {
    struct text text = {0};
    for (bool after_gap = false; *name && text.length < MAX_NAME_WIDTH; name++) {
        if (char_in_identifier(*name))
            text_format(&text, "%s%c", after_gap && text.length ? "-" : "", tolower(*name));
        after_gap = !char_in_identifier(*name);
    }
    text_add(&text, text.length ? "" : "figure");
    return text_finish(&text, arena);
}

void chart_add(struct arena *arena, chart_list *charts, struct chart chart) {
    const char *wanted = chart.name = file_name(arena, chart.name);
    for (unsigned number = 2; LIST_ANY(other, *charts, string_equal(other->name, chart.name));
         number++)
        chart.name = arena_format(arena, "%s-%u", wanted, number);
    LIST_ADD(arena, *charts, chart);
}

const char *chart_time(struct arena *arena, double microseconds) {
    struct label label = units_time(microseconds);
    if (string_ends(label.text, " us"))
        return arena_format(arena, "%.*s µs", (int)strcspn(label.text, " "), label.text);
    return arena_string(arena, label.text);
}
