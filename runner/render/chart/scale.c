#include "render/chart/scale.h"

#include <math.h>

#include "render/document/printable.h"

enum { WANTED_TICKS = 6 };
static const double PADDING = 0.04, LARGEST_IN_DIGITS = 1e6;

void extent_add(struct extent *extent, double number) {
    if (!isfinite(number))
        return;
    *extent = extent->is_set ? (struct extent){fmin(extent->least, number),
                                               fmax(extent->greatest, number), true}
                             : (struct extent){number, number, true};
}

bool extent_spans(struct extent extent, double factor) {
    return extent.greatest >= factor * extent.least;
}

double scale_at(const struct scale *scale, double fraction) {
    return scale->is_log ? scale->low * pow(scale->high / scale->low, fraction)
                         : scale->low + (scale->high - scale->low) * fraction;
}

size_t scale_widest_tick(const struct scale *scale) {
    size_t widest = 0;
    EACH(tick, scale->ticks) {
        size_t width = (size_t)lround(printable_breadth(tick->label));
        width -= scale->is_numeric && string_ends(tick->label, "}") ? 3 : 0;
        widest = width > widest ? width : widest;
    }
    return widest;
}

static bool is_power_of_two(double number) {
    int exponent;
    return frexp(number, &exponent) == 0.5;
}

static const char *decimal_label(struct arena *arena, double number, double largest) {
    if (number == 0 || (largest < LARGEST_IN_DIGITS && fabs(number) >= 1e-4))
        return arena_format(arena, "%.9g", number + 0.0);
    double exponent = floor(log10(fabs(number)) + 1e-9), digits = number / pow(10, exponent);
    return fabs(digits - 1) < 1e-9 ? arena_format(arena, "10^{%.0f}", exponent)
                                   : arena_format(arena, "%.6g×10^{%.0f}", digits, exponent);
}

static void add_decimal_tick(struct arena *arena, struct scale *scale, double shown) {
    double at = shown * scale->unit, slack = 1e-9 * fabs(at);
    if (at >= scale->low - slack && at <= scale->high + slack)
        LIST_ADD(arena, scale->ticks,
                 (struct tick){at, decimal_label(arena, shown, scale->high / scale->unit)});
}

/* 1, 2 or 5 times a power of ten. */
static double round_step(double rough) {
    double power = pow(10, floor(log10(rough))), digits = rough / power;
    return power * (digits <= 1.2 ? 1 : digits <= 2.5 ? 2 : digits <= 6 ? 5 : 10);
}

static void add_even_ticks(struct arena *arena, struct scale *scale, double step) {
    double first = floor(scale->low / scale->unit / step);
    for (int i = 0; i < 4 * WANTED_TICKS; i++)
        add_decimal_tick(arena, scale, (first + i) * step);
}

/* Ticks at round numbers, spread over the decades if a logarithmic scale has about one or more. */
static void add_round_ticks(struct arena *arena, struct scale *scale, double room) {
    double wanted = fmax(fmin(room, WANTED_TICKS), 2);
    double decades = scale->is_log ? log10(scale->high / scale->low) : 0;
    if (decades < 0.9) {
        add_even_ticks(arena, scale, round_step((scale->high - scale->low) / scale->unit / wanted));
        return;
    }
    double crowding = decades * WANTED_TICKS / wanted;
    int stride = (int)ceil(crowding / 8), first = (int)floor(log10(scale->low / scale->unit));
    static const double digits[] = {1, 2, 5, 3, 1.5, 7}; /* the more room, the more of these */
    size_t count = crowding < 1.4 ? COUNT_OF(digits) : crowding < 3.2 || decades < 2 ? 3 : 1;
    for (int exponent = first; exponent <= first + decades + 1; exponent += stride)
        for (size_t i = 0; i < count; i++)
            add_decimal_tick(arena, scale, digits[i] * pow(10, exponent));
}

static struct scale scale_between(struct dimension dimension, double least, double greatest,
                                  bool is_log) {
    static const double largest = 1e100; /* so that the ends' ratio and difference are finite */
    double lowest = is_log ? 1 / largest : -largest;
    least = fmin(fmax(least, lowest), largest);
    greatest = fmin(fmax(greatest, lowest), largest);
    if (!(greatest - least > 1e-9 * fabs(greatest))) {
        double slack = greatest ? fabs(greatest) / 10 : 1;
        least -= slack, greatest += slack;
    }
    struct scale tight = {dimension.label, least, greatest, is_log, .is_numeric = true, .unit = 1};
    struct scale padded = tight;
    padded.low = scale_at(&tight, -PADDING);
    padded.high = scale_at(&tight, 1 + PADDING);
    return padded;
}

/* Applies the ends that the user chose. The other end moves if the data lie beyond one. */
static void limit(struct scale *scale, struct dimension dimension) {
    scale->low = dimension.has_low ? dimension.low : scale->low;
    scale->high = dimension.has_high ? dimension.high : scale->high;
    if (scale->high <= scale->low && dimension.has_low)
        scale->high = scale->low + (scale->low ? fabs(scale->low) : 1);
    else if (scale->high <= scale->low)
        scale->low = scale->high - (scale->high ? fabs(scale->high) / 2 : 1);
}

static bool takes_log(struct dimension dimension, double least, bool suits_log) {
    return least > 0 && !(dimension.has_low && dimension.low <= 0) &&
           !(dimension.has_high && dimension.high <= 0) &&
           (dimension.scaling == SCALING_LOG || (dimension.scaling == SCALING_AUTO && suits_log));
}

static void choose_time_unit(struct arena *arena, struct scale *scale) {
    static const char *const names[] = {"ns", "µs", "ms", "s"};
    double typical = scale->is_log ? sqrt(scale->low * scale->high) : scale->high / 2;
    int step = (int)fmin(fmax(floor(log10(typical) / 3) + 1, 0), 3);
    scale->unit = pow(1000, step - 1);
    scale->label = arena_format(arena, "%s (%s)", scale->label, names[step]);
}

struct scale scale_of_values(struct arena *arena, struct dimension dimension, struct extent extent,
                             bool suits_log, bool from_zero, double room) {
    bool is_log = takes_log(dimension, extent.least, suits_log);
    struct scale scale = scale_between(dimension, extent.least, extent.greatest, is_log);
    if (!is_log && from_zero) {
        scale = scale_between(dimension, fmin(extent.least, 0), fmax(extent.greatest, 0), false);
        scale.low = extent.least >= 0 ? 0 : scale.low;
    }
    limit(&scale, dimension);
    if (!extent.is_set)
        return scale;
    if (dimension.is_time)
        choose_time_unit(arena, &scale);
    add_round_ticks(arena, &scale, room);
    return scale;
}

static void add_binary_ticks(struct arena *arena, struct scale *scale, size_t room) {
    int first = (int)ceil(log2(scale->low)), last = (int)floor(log2(scale->high));
    bool in_digits = last <= 16 && first >= 0;
    double width = in_digits ? floor(last * log10(2)) + 2 : 4;
    int stride = (int)fmax(ceil((last - first + 1) * width / (double)room), 1);
    for (int exponent = first; exponent <= last; exponent += stride)
        LIST_ADD(arena, scale->ticks,
                 (struct tick){exp2(exponent), in_digits
                                                   ? arena_format(arena, "%.0f", exp2(exponent))
                                                   : arena_format(arena, "2^{%d}", exponent)});
}

/* A tick at every value, if each has room for its label. */
static bool try_tick_at_each(struct arena *arena, struct scale *scale, value_list numbers,
                             size_t room) {
    EACH(number, numbers)
        add_decimal_tick(arena, scale, value_real(*number));
    double needed = (double)(scale_widest_tick(scale) + 1) / (double)room;
    bool fits = numbers.count <= 2 * (size_t)WANTED_TICKS;
    for (size_t i = 1; fits && i < numbers.count; i++) {
        double before = value_real(numbers.items[i - 1]), gap = scale_at(scale, needed);
        fits = value_real(numbers.items[i]) >=
               (scale->is_log ? before * gap / scale->low : before + gap - scale->low);
    }
    scale->ticks.count = fits ? scale->ticks.count : 0;
    return fits;
}

struct scale scale_of_settings(struct arena *arena, struct dimension dimension, value_list numbers,
                               size_t room) {
    double least = value_real(numbers.items[0]),
           middle = value_real(numbers.items[numbers.count / 2]);
    double greatest = value_real(numbers.items[numbers.count - 1]);
    if (dimension.is_time)
        return scale_of_values(arena, dimension, (struct extent){least, greatest, true},
                               greatest > 20 * least, false, (double)room / NUMBER_WIDTH);
    size_t powers = LIST_COUNT(number, numbers, is_power_of_two(value_real(*number)));
    size_t multiples = LIST_COUNT(number, numbers, fmod(value_real(*number), 8) == 0);
    bool is_geometric = numbers.count > 2 && greatest >= 4 * least &&
                        (powers == numbers.count || middle - least < 0.3 * (greatest - least));
    bool is_log = takes_log(dimension, least, is_geometric);
    struct scale scale = scale_between(dimension, least, greatest, is_log);
    limit(&scale, dimension);
    bool is_binary = is_power_of_two(least) && is_power_of_two(greatest) && powers > 1;
    if (is_log && is_binary && (powers == numbers.count || greatest >= 16 * least)) {
        add_binary_ticks(arena, &scale, room);
    } else if (!dimension.has_low && !dimension.has_high &&
               try_tick_at_each(arena, &scale, numbers, room)) {
        return scale;
    } else if (is_log) {
        add_round_ticks(arena, &scale, (double)room / NUMBER_WIDTH);
    } else {
        double wanted = fmin(greatest < 1e4 ? WANTED_TICKS + 1 : 4, (double)room / NUMBER_WIDTH);
        double rough = (scale.high - scale.low) / fmax(wanted, 2);
        add_even_ticks(arena, &scale,
                       is_binary && multiples == numbers.count ? exp2(round(log2(rough)))
                                                               : round_step(rough));
    }
    return scale;
}

struct scale scale_of_names(struct arena *arena, const char *label, value_list names, size_t most,
                            size_t width) {
    struct scale scale = {label, -0.5, fmax((double)names.count, 1) - 0.5, .unit = 1};
    size_t stride = most ? (names.count + most - 1) / most : 1;
    string_list texts = {0};
    for (size_t i = 0; most && i < names.count; i += stride)
        LIST_ADD(arena, texts,
                 names.items[i].kind ? value_string(arena, names.items[i]) : "(none)");
    texts = printable_apart(arena, texts, width);
    for (size_t i = 0; i < texts.count; i++)
        LIST_ADD(arena, scale.ticks, (struct tick){(double)(i * stride), texts.items[i]});
    return scale;
}
