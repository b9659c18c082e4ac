/* An axis's effect is what the best case loses when that axis alone is set to its worst value.
 * Where it cannot change alone, as the variant cannot, each value is taken at its fastest instead.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/findings/context.h"
#include "analysis/table/describe.h"

enum { MAX_NAMED = 8 };

struct effect {
    key_list axis;
    const struct row *best, *worst;
    struct estimate ratio;
};

typedef LIST(struct effect) effect_list;

static const char *name_of(const struct effect *effect) {
    const struct column *first = effect->axis.items[0];
    return effect->axis.count > 1 ? first->setting->axis : first->name;
}

/* Its ratio is NaN unless the rows have two values of the axis. */
static struct effect effect_of(const struct sheet *sheet, row_list rows, key_list axis,
                               struct margin margin) {
    level_list levels = profile_along(sheet, rows, axis, margin);
    if (levels.count < 2)
        return (struct effect){axis, .ratio = {NAN, NAN, NAN}};
    const struct level *best = levels.items, *worst = levels.items;
    struct estimate least = best->time, greatest = best->time;
    EACH(level, levels) {
        struct estimate time = level->time;
        best = time.value < best->time.value ? level : best;
        worst = time.value > worst->time.value ? level : worst;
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

static const char *value_of(const struct sheet *sheet, const struct row *row, key_list axis) {
    if (axis.count != 1)
        return arena_format(sheet->arena, "(%s)", describe_row(sheet, row, axis));
    const char *value = value_string(sheet->arena, sheet_cell(sheet, row, axis.items[0]));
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

static void tell_variants(const struct inquiry *inquiry, const struct contest *contest) {
    const struct sheet *sheet = inquiry->sheet;
    struct effect effect =
        effect_of(sheet, contest->rows, sheet_variant_key(sheet), contest->margin);
    if (matters(&effect))
        inquiry_find(inquiry, contest->rows, "axes",
                     "variant matters: at its best, %s takes %s %s.",
                     value_of(sheet, effect.worst, effect.axis),
                     compared(sheet->arena, effect.ratio.value, ""),
                     value_of(sheet, effect.best, effect.axis));
    else if (stats_is_similar(effect.ratio))
        inquiry_find(inquiry, contest->rows, "axes",
                     "variant hardly matters: at its best, each comes within %s of the fastest.",
                     describe_bound(sheet->arena, effect.ratio.high));
}

static void tell_large(const struct inquiry *inquiry, const struct contest *contest,
                       effect_list effects) {
    const struct sheet *sheet = inquiry->sheet;
    struct arena *arena = sheet->arena;
    qsort(effects.items, effects.count, sizeof *effects.items, by_size);
    const struct effect *first = effects.items;
    const char *with = arena_format(arena, " with %s", value_of(sheet, first->worst, first->axis));
    inquiry_find(inquiry, contest->rows, "axes", "%s matters: the best case takes %s with %s.",
                 name_of(first), compared(arena, first->ratio.value, with),
                 value_of(sheet, first->best, first->axis));
    string_list rest = {0};
    for (const struct effect *effect = first + 1; effect < first + effects.count; effect++) {
        double ratio = effect->ratio.value;
        const char *loss = rest.count
                               ? describe_factor(arena, ratio)
                               : arena_format(arena, "%s at worst", describe_longer(arena, ratio));
        LIST_ADD(arena, rest, arena_format(arena, "%s (%s)", name_of(effect), loss));
    }
    if (rest.count)
        inquiry_find(inquiry, contest->rows, "axes", "So %s %s.", rest.count > 1 ? "do" : "does",
                     listed(arena, rest));
}

static void tell_small(const struct inquiry *inquiry, const struct contest *contest,
                       effect_list effects) {
    struct arena *arena = inquiry->sheet->arena;
    string_list names = {0};
    double bound = 1;
    EACH(effect, effects) {
        LIST_ADD(arena, names, name_of(effect));
        bound = fmax(bound, effect->ratio.high);
    }
    inquiry_find(inquiry, contest->rows, "axes",
                 "%s hardly matter%s: no other value slows the best case by over %s.",
                 listed(arena, names), names.count > 1 ? "" : "s", describe_bound(arena, bound));
}

/* A sample can show that an axis matters, but not that it does not, nor a value at its best. */
void find_effects(const struct inquiry *inquiry, const struct contest *contest) {
    const struct sheet *sheet = inquiry->sheet;
    effect_list large = {0}, small = {0};
    if (!inquiry->is_sample)
        tell_variants(inquiry, contest);
    EACH(axis, contest->axes) {
        struct effect effect =
            effect_of(sheet, contest_along(sheet, contest, axis), *axis, contest->margin);
        if (isnan(effect.ratio.value) && !inquiry->is_sample)
            effect = effect_of(sheet, contest->kin, *axis, contest->margin);
        if (matters(&effect))
            LIST_ADD(sheet->arena, large, effect);
        else if (stats_is_similar(effect.ratio))
            LIST_ADD(sheet->arena, small, effect);
    }
    if (large.count)
        tell_large(inquiry, contest, large);
    if (small.count && !inquiry->is_sample)
        tell_small(inquiry, contest, small);
}
