/* Finds each axis's effect: what the best case loses when that axis alone has its worst value. If
 * an axis cannot change alone, like the variant, each value's fastest case is used. */
#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/context.h"

enum { MAX_NAMED = 8 };

struct effect {
    key_list axis;
    const struct row *best, *worst;
    struct estimate ratio;
};

typedef LIST(struct effect) effect_list;

static const char *name_of(const struct effect *effect) {
    const struct column *first = effect->axis.items[0];
    return effect->axis.count > 1 ? first->parameter->axis : first->name;
}

/* The effect's ratio is NaN unless the rows have two values of the axis. */
static struct effect effect_of(const struct dataset *data, row_list rows, key_list axis,
                               struct margin margin) {
    axis_curve curve = axis_curve_of(data, rows, axis, margin);
    if (curve.count < 2)
        return (struct effect){axis, .ratio = {NAN, NAN, NAN}};
    const struct curve_point *best = curve.items, *worst = curve.items;
    struct estimate least = best->time, greatest = best->time;
    EACH(point, curve) {
        struct estimate time = point->time;
        best = time.value < best->time.value ? point : best;
        worst = time.value > worst->time.value ? point : worst;
        least = (struct estimate){best->time.value, fmin(least.low, time.low),
                                  fmin(least.high, time.high)};
        greatest = (struct estimate){worst->time.value, fmax(greatest.low, time.low),
                                     fmax(greatest.high, time.high)};
    }
    return (struct effect){axis, best->row, worst->row, stats_ratio(least, greatest)};
}

static int by_size(const void *a, const void *b) {
    const struct effect *p = a, *q = b;
    if (p->ratio.value != q->ratio.value)
        return p->ratio.value < q->ratio.value ? 1 : -1;
    return p->axis.items[0] < q->axis.items[0] ? -1 : 1;
}

/* Such as "a, b and c". */
static const char *listed(struct arena *arena, string_list names) {
    struct text text = {0};
    for (size_t i = 0; i < names.count && i < MAX_NAMED; i++)
        text_add_item(&text, i + 1 < names.count ? ", " : " and ", names.items[i]);
    if (names.count > MAX_NAMED)
        text_format(&text, " and %zu more", names.count - MAX_NAMED);
    return text_finish(&text, arena);
}

static const char *value_of(const struct dataset *data, const struct row *row, key_list axis) {
    if (axis.count != 1)
        return arena_format(data->arena, "(%s)", describe_row(data, row, axis));
    const char *value = value_string(data->arena, dataset_cell(data, row, axis.items[0]));
    return *value ? value : "no value";
}

static bool matters(const struct effect *effect) {
    return !stats_is_similar(effect->ratio) && stats_change(effect->ratio) == CHANGE_SLOWER;
}

/* Such as "12% longer than" and "3.1 times as long as", with `between` before the last word. */
static const char *compared(struct arena *arena, double ratio, const char *between) {
    return arena_format(arena, "%s%s %s", describe_longer(arena, ratio), between,
                        ratio < DESCRIBED_AS_TIMES ? "than" : "as");
}

static void add_variant_effect(const struct finding_context *context) {
    const struct dataset *data = context->data;
    struct effect effect =
        effect_of(data, context->rows, dataset_variant_key(data), context->margin);
    if (matters(&effect))
        finding_add(context, "axes", "variant matters: at its best, %s takes %s %s.",
                    value_of(data, effect.worst, effect.axis),
                    compared(data->arena, effect.ratio.value, ""),
                    value_of(data, effect.best, effect.axis));
    else if (stats_is_similar(effect.ratio))
        finding_add(context, "axes",
                    "variant hardly matters: at its best, each comes within %s of the fastest.",
                    describe_bound(data->arena, effect.ratio.high));
}

static void add_large_effects(const struct finding_context *context, effect_list effects) {
    const struct dataset *data = context->data;
    struct arena *arena = data->arena;
    LIST_SORT(effects, by_size);
    const struct effect *first = effects.items;
    const char *with = arena_format(arena, " with %s", value_of(data, first->worst, first->axis));
    finding_add(context, "axes", "%s matters: the best case takes %s with %s.", name_of(first),
                compared(arena, first->ratio.value, with),
                value_of(data, first->best, first->axis));
    string_list rest = {0};
    for (const struct effect *effect = first + 1; effect < first + effects.count; effect++) {
        double ratio = effect->ratio.value;
        const char *loss = rest.count
                               ? describe_factor(arena, ratio)
                               : arena_format(arena, "%s at worst", describe_longer(arena, ratio));
        strings_format(arena, &rest, "%s (%s)", name_of(effect), loss);
    }
    if (rest.count)
        finding_add(context, "axes", "So %s %s.", rest.count > 1 ? "do" : "does",
                    listed(arena, rest));
}

static void add_small_effects(const struct finding_context *context, effect_list effects) {
    struct arena *arena = context->data->arena;
    string_list names = {0};
    double bound = 1;
    EACH(effect, effects) {
        LIST_ADD(arena, names, name_of(effect));
        bound = fmax(bound, effect->ratio.high);
    }
    finding_add(context, "axes",
                "%s hardly matter%s: no other value slows the best case by over %s.",
                listed(arena, names), names.count > 1 ? "" : "s", describe_bound(arena, bound));
}

/* A sample of the cases can show that an axis matters, but not that it does not. */
void find_effects(const struct finding_context *context) {
    const struct dataset *data = context->data;
    effect_list large = {0}, small = {0};
    if (!context->is_sample)
        add_variant_effect(context);
    EACH(axis, context->axes) {
        struct effect effect = effect_of(data, rows_along(context, axis), *axis, context->margin);
        if (isnan(effect.ratio.value) && !context->is_sample)
            effect = effect_of(data, context->same_variant, *axis, context->margin);
        if (matters(&effect))
            LIST_ADD(data->arena, large, effect);
        else if (stats_is_similar(effect.ratio))
            LIST_ADD(data->arena, small, effect);
    }
    if (large.count)
        add_large_effects(context, large);
    if (small.count && !context->is_sample)
        add_small_effects(context, small);
}
