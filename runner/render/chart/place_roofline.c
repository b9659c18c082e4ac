/* The scales of a roofline. */
#include "base/units.h"
#include "render/chart/place.h"

/* Series that all have one intensity would be one line. Under a slope they stay where they are,
 * since a step to the side would change their distance from it. */
static void set_side_by_side(struct arena *arena, struct chart *chart, const struct scale *across) {
    static const double STEP = 0.025; /* of the width */
    struct extent intensities = {0};
    size_t count = 0;
    for (; count < chart->series.count && chart->series.items[count].stroke != STROKE_ROOF; count++)
        EACH(point, chart->series.items[count].points)
            extent_add(&intensities, point->across);
    if (count < 2 || count > CHART_COLOURS || extent_spans(intensities, 1.01))
        return;
    for (size_t i = count; i < chart->series.count; i++)
        if (intensities.least < chart->series.items[i].points.items[1].across)
            return;
    for (size_t i = 0; i < count; i++)
        EACH(point, chart->series.items[i].points)
            point->across *=
                scale_at(across, STEP * ((double)i - (double)(count - 1) / 2)) / across->low;
    LIST_ADD(arena, chart->notes,
             arena_format(arena, "All have %s FLOP/byte, and are set side by side.",
                          units_number(intensities.least).text));
}

/* With room around the ridges, and above the highest roof for its label. */
void place_roofline(struct arena *arena, struct chart *chart, struct layout *layout) {
    struct extent intensities = {0}, rates = {0};
    size_t cases = 0;
    EACH(series, chart->series) {
        bool is_roof = series->stroke == STROKE_ROOF;
        for (size_t i = is_roof; i < series->points.count - is_roof; i++) {
            const struct point *point = &series->points.items[i];
            double room = is_roof ? 4 : 2;
            extent_add(&intensities, point->across / room);
            extent_add(&intensities, point->across * room);
            extent_add(&rates, point->up / (is_roof ? room : 1.3));
            extent_add(&rates, point->up * 1.3);
            cases += !is_roof;
        }
    }
    layout->across = scale_of_values(arena, chart->x, intensities, true, false);
    layout->up = scale_of_values(arena, chart->value, rates, true, false);
    layout->is_dense = cases > MAX_SYMBOLS;
    set_side_by_side(arena, chart, &layout->across);
}
