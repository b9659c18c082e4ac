#include "render/chart/legend.h"

#include <math.h>

#include "render/chart/plot_area.h"
#include "render/document/printable.h"

enum { MAX_ENTRIES = 32 };

static const char *sample_of(const struct chart *chart, const struct series *series) {
    if (chart->kind == CHART_BAR || chart->kind == CHART_BREAKDOWN)
        return "box";
    return chart->kind == CHART_LINE || series->stroke == STROKE_ROOF ? stroke_names[series->stroke]
                                                                      : "point";
}

struct legend legend_of(struct arena *arena, struct chart *figure, chart_list panels,
                        size_t name_width) {
    struct legend all = {0}, legend = {0};
    string_list names = {0};
    bool rings_fastest = false;
    EACH(panel, panels)
        EACH(series, panel->series) {
            rings_fastest |= (panel->kind == CHART_LINE || panel->kind == CHART_ROOFLINE) &&
                             LIST_ANY(point, series->points, point->is_fastest);
            if (!*series->name || strings_find(names, series->name) >= 0)
                continue;
            LIST_ADD(arena, names, series->name);
            LIST_ADD(arena, all.entries,
                     (struct legend_entry){series->name, sample_of(panel, series),
                                           .colour = series->colour});
        }
    names = printable_apart(arena, names, name_width);
    size_t stride = names.count ? (names.count - 1) / MAX_ENTRIES + 1 : 1;
    if (stride > 1)
        strings_format(arena, &figure->omissions, "The legend names one in %zu.", stride);
    if (names.count && figure->legend_title)
        LIST_ADD(arena, legend.entries,
                 (struct legend_entry){printable_within(arena, figure->legend_title, name_width),
                                       .sample = "title"});
    for (size_t i = 0; i < all.entries.count; i += stride) {
        all.entries.items[i].name = names.items[i];
        LIST_ADD(arena, legend.entries, all.entries.items[i]);
    }
    if (rings_fastest)
        LIST_ADD(arena, legend.entries, (struct legend_entry){"fastest", .sample = "ring"});
    return legend;
}

void legend_arrange(struct legend *legend, double width) {
    static const double BOX = 18, SAMPLE = 32, GAP = 10; /* plots/text.gp has the first two too */
    double x = 0;
    legend->width = legend->height = 0;
    EACH(entry, legend->entries) {
        double own = string_equal(entry->sample, "title") ? 0
                     : string_equal(entry->sample, "box") ? BOX
                                                          : SAMPLE;
        own += CHARACTER * printable_breadth(entry->name);
        if (!x || x + own > width) {
            x = 0;
            legend->height += LINE;
        }
        entry->x = x;
        entry->y = legend->height - LINE / 2;
        legend->width = fmax(legend->width, x + own);
        x += own + GAP;
    }
}
