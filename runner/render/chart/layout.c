#include "render/chart/layout.h"

#include <math.h>

#include "render/document/printable.h"

static const double FONT_PT = 13.5 * 72 / 96, PIXELS_PER_INCH = 96;
static const double SMALL_CHARACTER = 6, SMALL_LINE = 15, TITLE_CHARACTER = 9, TITLE_LINE = 20;
static const double EDGE = 12; /* between the figure's edge and its texts */
/* The size of a plot that no style fixes, alone and as a panel. */
static const double PLOT_WIDTH = 480, PLOT_HEIGHT = 290, PANEL_WIDTH = 260, PANEL_HEIGHT = 170;
static const double USUAL_FRAME = 76, LEAST_PANEL = 190, LEAST_PLOT = 40;
enum { MAX_LEGEND_WIDTH = 80, MAX_TITLE_LINES = 4, MAX_NOTE_LINES = 16, PANELS_IN_A_ROW = 3 };

static void note_marks(struct arena *arena, const struct panel *panel, string_list *notes) {
    const struct chart *chart = panel->chart;
    const struct plot_area *area = &panel->area;
    bool shows_intervals =
        chart->kind != CHART_HEATMAP && !(chart->kind == CHART_ROOFLINE && area->is_dense);
    EACH(series, chart->series)
        EACH(point, series->points) {
            if (point->mark == MARK_KNEE)
                strings_add_once(arena, notes,
                                 "A knee is the last point before time starts to grow.");
            if (chart->kind == CHART_SAMPLES)
                strings_add_once(arena, notes,
                                 "A dot is a sample, and each restart has a level of its "
                                 "own. Black: the median and its 95% interval.");
            else if (shows_intervals && !isnan(point->value.low))
                strings_add_once(arena, notes,
                                 chart->interval_note ? chart->interval_note
                                                      : "Medians with 95% intervals.");
        }
    if ((chart->value.scaling == SCALING_LOG && !plot_area_value_scale(chart, area)->is_log) ||
        (chart->x.scaling == SCALING_LOG && !area->across.is_log))
        strings_add_once(arena, notes,
                         "An axis is not logarithmic, since not all its values are above 0.");
}

static string_list wrap(struct arena *arena, const char *text, double width, size_t lines) {
    size_t characters = (size_t)fmax(width, 8);
    return printable_lines(arena, printable_within(arena, text, lines * characters), characters);
}

static void add_texts(struct arena *arena, const struct chart *chart, struct layout *layout) {
    string_list notes = {0}, omissions = {0};
    LIST_ADD_ALL(arena, omissions, chart->omissions);
    EACH(panel, layout->panels) {
        EACH(note, panel->chart->notes)
            strings_add_once(arena, &notes, *note);
        EACH(omission, panel->chart->omissions)
            strings_add_once(arena, &omissions, *omission);
        if (panel->chart == chart && chart->fastest_note)
            LIST_ADD(arena, notes, chart->fastest_note);
        note_marks(arena, panel, &notes);
    }
    LIST_ADD_ALL(arena, notes, omissions);
    const char *all_notes = strings_join(arena, notes, " ");
    layout->caption =
        arena_format(arena, "%s: %s; %s. %s", chart->title,
                     layout->panels.items[0].chart->value.label, chart->subtitle, all_notes);
    double room = layout->width - 2 * EDGE;
    double characters = room / (chart->style.size_pt ? CHARACTER - 0.6 : SMALL_CHARACTER);
    bool is_bare = chart->style.hides_heading;
    layout->title =
        wrap(arena, is_bare ? "" : chart->title, room / TITLE_CHARACTER, MAX_TITLE_LINES);
    layout->subtitle = wrap(arena, is_bare ? "" : chart->subtitle, characters, MAX_TITLE_LINES);
    layout->notes = wrap(arena, is_bare ? strings_join(arena, omissions, " ") : all_notes,
                         characters, MAX_NOTE_LINES);
}

/* Widens the frame to hold this panel's ticks, labels and title. */
static void grow_frame(struct margins *frame, const struct panel *panel) {
    const struct plot_area *area = &panel->area;
    double across = CHARACTER * (double)scale_widest_tick(&area->across);
    double tilted = area->tilts_names ? 0.65 * across : 0;
    double left = (area->up.label ? 40 : 24) + CHARACTER * (double)scale_widest_tick(&area->up);
    double right = panel->chart->kind == CHART_HEATMAP
                       ? 72 + CHARACTER * (double)scale_widest_tick(&area->colour)
                   : area->across.is_numeric ? 4 + across / 2
                                             : 6;
    *frame = (struct margins){fmax(frame->left, fmax(left, tilted)), fmax(frame->right, right),
                              fmax(frame->top, *panel->chart->panel_title ? LINE + 8 : 8),
                              fmax(frame->bottom, (area->across.label ? 46 : 27) + tilted)};
}

/* The number of panels in a row. The last row is as full as it can be. */
static size_t count_columns(chart_list panels, double fixed_width) {
    bool is_wide = !panels.items[0].style.height_in && panels.items[0].kind != CHART_LINE &&
                   !panels.items[0].is_upright;
    size_t most = fixed_width ? (size_t)fmax(fixed_width / LEAST_PANEL / (is_wide ? 1.6 : 1), 1)
                              : PANELS_IN_A_ROW;
    size_t rows = (panels.count + most - 1) / most;
    return (panels.count + rows - 1) / rows;
}

/* Places each panel's points. `fixed` has the room for one panel with its frame, or zeros. */
static struct plot_area place_panels(struct arena *arena, chart_list charts, struct plot_area fixed,
                                     struct layout *layout) {
    bool is_alone = charts.count == 1;
    struct plot_area room = {is_alone ? PLOT_WIDTH : PANEL_WIDTH,
                             is_alone ? PLOT_HEIGHT : PANEL_HEIGHT,
                             .is_width_fixed = fixed.width > 0},
                     needed = {0};
    if (fixed.width) {
        room.width = fmax(fixed.width - USUAL_FRAME, LEAST_PLOT);
        room.height = fmin(room.height, fmax(0.55 * room.width, 100));
    }
    room.is_height_fixed = fixed.height > 0;
    if (fixed.height)
        room.height = fmax(fixed.height - USUAL_FRAME, LEAST_PLOT);
    EACH(chart, charts) {
        struct panel panel = {chart, .area = room};
        plot_area_fill(arena, chart, &panel.area);
        grow_frame(&layout->frame, &panel);
        needed.width = fmax(needed.width, panel.area.width);
        needed.height = fmax(needed.height, panel.area.height);
        LIST_ADD(arena, layout->panels, panel);
    }
    return needed;
}

/* `outer` is the room around all panels. */
static void arrange_panels(struct arena *arena, struct layout *layout, struct margins outer,
                           size_t columns) {
    size_t rows = (layout->panels.count + columns - 1) / columns;
    double width = (layout->width - outer.left - outer.right) / (double)columns;
    double height = (layout->height - outer.top - outer.bottom) / (double)rows;
    struct margins frame = layout->frame;
    string_list titles = {0};
    EACH(panel, layout->panels)
        LIST_ADD(arena, titles, panel->chart->panel_title);
    titles = printable_apart(arena, titles, (size_t)fmax((width - frame.left / 2) / CHARACTER, 16));
    for (size_t i = 0; i < layout->panels.count; i++) {
        size_t column = i % columns, row = i / columns;
        layout->panels.items[i].title = titles.items[i];
        layout->panels.items[i].margins =
            (struct margins){outer.left + (double)column * width + frame.left,
                             outer.right + (double)(columns - 1 - column) * width + frame.right,
                             outer.top + (double)row * height + frame.top,
                             outer.bottom + (double)(rows - 1 - row) * height + frame.bottom};
    }
}

/* Adds the room for the texts and the legend to `outer`, and sets the figure's height. */
static void set_height(const struct chart *chart, enum legend_place legend, double panels_height,
                       double least_height, struct margins *outer, struct layout *layout) {
    outer->top = TITLE_LINE * (double)layout->title.count +
                 SMALL_LINE * (double)layout->subtitle.count + (layout->title.count ? 14 : 0);
    outer->bottom = SMALL_LINE * (double)layout->notes.count + (layout->notes.count ? 10 : 0);
    layout->legend_top = outer->top + (legend == LEGEND_RIGHT ? layout->frame.top : 2);
    double legend_height = layout->legend.height;
    if (legend == LEGEND_RIGHT)
        least_height = fmax(least_height, legend_height + layout->frame.top);
    else
        *(legend == LEGEND_TOP ? &outer->top : &outer->bottom) +=
            legend_height ? legend_height + 4 : 0;
    if (chart->style.height_in)
        panels_height =
            chart->style.height_in * PIXELS_PER_INCH / layout->zoom - outer->top - outer->bottom;
    layout->height = outer->top + fmax(panels_height, least_height) + outer->bottom;
    if (legend == LEGEND_BOTTOM)
        layout->legend_top = layout->height - outer->bottom + 2;
}

static enum legend_place legend_place(const struct chart *chart) {
    if (chart->style.legend)
        return chart->style.legend;
    return chart->style.width_in || chart->panels.count ? LEGEND_TOP : LEGEND_RIGHT;
}

struct layout layout_of(struct arena *arena, struct chart *chart) {
    const struct style *style = &chart->style;
    struct layout layout = {.zoom = style->size_pt ? style->size_pt / FONT_PT : 1};
    enum legend_place legend = legend_place(chart);
    chart_list panels = {chart, 1, 0};
    if (chart->panels.count)
        panels = (chart_list){chart->panels.items, chart->panels.count, 0};
    else
        chart->panel_title = "";
    double width = style->width_in * PIXELS_PER_INCH / layout.zoom;
    double guess = legend == LEGEND_RIGHT ? 0.7 * width : width; /* of what the legend leaves */
    size_t columns = count_columns(panels, guess), rows = (panels.count + columns - 1) / columns;
    struct plot_area fixed = {guess / (double)columns,
                              .height =
                                  style->height_in * PIXELS_PER_INCH / layout.zoom / (double)rows};
    struct plot_area plot = place_panels(arena, panels, fixed, &layout);

    double name_room = (legend == LEGEND_RIGHT ? width / 3 : width - 60) / CHARACTER;
    if (legend != LEGEND_NONE)
        layout.legend =
            legend_of(arena, chart, panels, width ? (size_t)fmax(name_room, 16) : MAX_LEGEND_WIDTH);
    legend_arrange(&layout.legend, 0);
    double widest_entry = layout.legend.width;
    struct margins frame = layout.frame, outer = {0};
    outer.right = legend == LEGEND_RIGHT && widest_entry ? widest_entry + EDGE : 0;
    double frames = (double)columns * (frame.left + frame.right) + outer.right;
    layout.width = width
                       ? fmax(width, frames + (double)columns * LEAST_PLOT)
                       : ceil(fmax(frames + (double)columns * plot.width, widest_entry + 2 * EDGE));
    if (legend != LEGEND_RIGHT)
        legend_arrange(&layout.legend, layout.width - EDGE);
    layout.legend_left = legend == LEGEND_RIGHT ? layout.width - outer.right + EDGE / 2
                                                : (layout.width - layout.legend.width) / 2;

    add_texts(arena, chart, &layout);
    double frame_height = frame.top + frame.bottom, least_plot = LEAST_PLOT;
    EACH(panel, layout.panels)
        if (!panel->area.up.is_numeric) /* its names must not overlap */
            least_plot = fmax(least_plot, TIGHT_LINE * (double)panel->area.up.ticks.count);
    set_height(chart, legend, (double)rows * ceil(plot.height + frame_height),
               (double)rows * (least_plot + frame_height), &outer, &layout);
    arrange_panels(arena, &layout, outer, columns);
    return layout;
}
