#include "report/plots/style.h"

#include <ctype.h>
#include <string.h>

const struct field style_fields[] = {
    {"width", NODE_SCALAR, NULL, "a length such as 3.3in, 8.4cm, 84mm or 240pt", 0},
    {"height", NODE_SCALAR, NULL, "a length such as 2in", 0},
    {"font", NODE_SCALAR, "Helvetica", "the name of a font, such as Times", 0},
    {"size", NODE_SCALAR, NULL, "the font's size in points", 0},
    {"mono", NODE_SCALAR, "false", "true for greys, dashes and hatching, or false", 0},
    {"heading", NODE_SCALAR, "true", "false to leave out the title and the notes, or true", 0},
    {"legend", NODE_SCALAR, "auto", "auto, right, top, bottom or none", 0},
    {0},
};

const char *const legend_names[] = {"auto", "right", "top", "bottom", "none"};

/* Returns the unit that follows the number. */
static const char *split_length(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end + strspn(end, " ");
}

static bool read_length(const struct node *node, double *inches, struct error *error) {
    static const char *const units[] = {"in", "cm", "mm", "pt"};
    static const double per_inch[] = {1, 2.54, 25.4, 72.27}; /* TeX's point */
    if (!node)
        return true;
    int unit = strings_find(STRINGS(units), split_length(node->text, inches));
    if (unit < 0) {
        error_at(error, node->at, "'%s' is not a length", node->text);
        return error_hint(error, "write a number and in, cm, mm or pt, such as 3.3in");
    }
    *inches /= per_inch[unit];
    return (*inches >= 1 && *inches <= 40) ||
           error_at(error, node->at, "a figure's side must be from 1in to 40in");
}

static bool read_size(const struct node *node, double *points, struct error *error) {
    const char *unit = node ? split_length(node->text, points) : NULL;
    return !node || ((!*unit || string_equal(unit, "pt")) && *points >= 4 && *points <= 48) ||
           error_at(error, node->at, "a font's size is a number of points from 4 to 48");
}

/* gnuplot copies the name into an SVG file unescaped. */
static bool read_font(const struct node *node, const char **font, struct error *error) {
    for (const char *at = node ? node->text : ""; *at; at++)
        if (isascii(*at) && !char_in_identifier(*at) && !strchr(" -", *at))
            return error_at(error, node->at,
                            "a font's name has only letters, digits, spaces and dashes");
    *font = node ? node->text : *font;
    return true;
}

bool style_read(const struct node *node, struct style *style, struct error *error) {
    const struct node *place = node_get(node, "legend");
    bool has_heading = !style->hides_heading;
    int legend = (int)style->legend;
    bool ok = (!node || fields_check(node, style_fields, "a style", 0, error)) &&
              read_length(node_get(node, "width"), &style->width_in, error) &&
              read_length(node_get(node, "height"), &style->height_in, error) &&
              read_font(node_get(node, "font"), &style->font, error) &&
              read_size(node_get(node, "size"), &style->size_pt, error) &&
              node_boolean(node_get(node, "mono"), &style->is_mono, error) &&
              node_boolean(node_get(node, "heading"), &has_heading, error) &&
              (!place || node_choice(place, STRINGS(legend_names), "place", &legend, error));
    style->hides_heading = !has_heading;
    style->legend = (enum legend_place)legend;
    return ok;
}
