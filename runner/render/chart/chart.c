#include "render/chart/chart.h"

#include <ctype.h>
#include <string.h>

#include "base/units.h"

enum { MAX_NAME_WIDTH = 80 };

const char *const chart_kind_names[] = {"line",      "bar",      "heatmap", "samples",
                                        "breakdown", "roofline", "ratios"};

const char *const stroke_names[] = {"measured", "published", "level", "roof"};

const char *safe_file_name(struct arena *arena, const char *name) {
    struct text text = {0};
    for (bool after_gap = false; *name && text.length < MAX_NAME_WIDTH; name++) {
        if (char_in_identifier(*name))
            text_format(&text, "%s%c", after_gap && text.length ? "-" : "", tolower(*name));
        after_gap = !char_in_identifier(*name);
    }
    return text_finish(&text, arena);
}

void chart_add(struct arena *arena, chart_list *charts, struct chart chart) {
    const char *wanted = safe_file_name(arena, chart.name);
    chart.name = wanted = *wanted ? wanted : "figure";
    for (unsigned number = 2; LIST_ANY(other, *charts, string_equal(other->name, chart.name));
         number++)
        chart.name = arena_format(arena, "%s-%u", wanted, number);
    LIST_ADD(arena, *charts, chart);
}

/* A new name keeps its colour unless another name has that already. */
static size_t colour_among(const struct chart *chart, const struct series *series) {
    size_t unused = 0;
    bool is_taken = false;
    EACH(panel, chart->panels)
        EACH(other, panel->series) {
            if (!*other->name || other->stroke == STROKE_ROOF)
                continue;
            if (string_equal(other->name, series->name))
                return other->colour;
            is_taken |= other->colour == series->colour;
            unused = other->colour >= unused ? other->colour + 1 : unused;
        }
    return is_taken ? unused : series->colour;
}

void chart_add_panel(struct arena *arena, struct chart *chart, struct chart panel) {
    size_t count = panel.series.count;
    panel.series.count = 0;
    LIST_ADD(arena, chart->panels, panel);
    chart->legend_title = chart->legend_title ? chart->legend_title : panel.legend_title;
    for (struct series *series = panel.series.items; count--; series++) {
        if (*series->name && series->stroke != STROKE_ROOF)
            series->colour = colour_among(chart, series);
        chart->panels.items[chart->panels.count - 1].series.count++;
    }
}

const char *chart_time(struct arena *arena, double microseconds) {
    struct label label = units_time(microseconds);
    if (string_ends(label.text, " us"))
        return arena_format(arena, "%.*s µs", (int)strcspn(label.text, " "), label.text);
    return arena_string(arena, label.text);
}
