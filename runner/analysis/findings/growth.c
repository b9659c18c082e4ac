/* Knees, in words. */
#include "analysis/findings/context.h"
#include "analysis/findings/knee.h"
#include "analysis/table/describe.h"

/* The cases that lie along a size, whatever their tuning. */
struct curve {
    row_list rows;
    struct knee knee;
};

/* The longest curve speaks for the rest, and of those the one that ends fastest. */
static bool leads(const struct knee *knee, const struct knee *other) {
    size_t count = knee->levels.count;
    if (count != other->levels.count)
        return count > other->levels.count;
    return knee->levels.items[count - 1].time.value < other->levels.items[count - 1].time.value;
}

static const char *describe_others(const struct sheet *sheet, value_list places) {
    places = values_distinct(sheet->arena, places);
    if (places.count < 2)
        return "";
    return arena_format(sheet->arena, " Other settings put the knee from %s to %s.",
                        value_string(sheet->arena, places.items[0]),
                        value_string(sheet->arena, places.items[places.count - 1]));
}

static void tell_knee(const struct inquiry *inquiry, row_list about, const struct column *axis,
                      const struct knee *knee, const char *more) {
    struct arena *arena = inquiry->sheet->arena;
    const struct level *at = knee->at, *risen = knee->risen;
    if (at)
        inquiry_find(inquiry, about, "knee", "Time is flat within %s up to %s=%s, and %s at %s.%s",
                     describe_bound(arena, knee->spread), axis->name,
                     value_string(arena, at->value),
                     describe_longer(arena, risen->time.value / at->time.value),
                     value_string(arena, risen->value), more);
}

static void find_knee(const struct inquiry *inquiry, const struct column *size, key_list others) {
    const struct sheet *sheet = inquiry->sheet;
    struct arena *arena = sheet->arena;
    group_list groups = sheet_group(sheet, inquiry->rows, others);
    struct curve lead = {0};
    value_list places = {0};
    EACH(group, groups) {
        if (group->count < KNEE_FEWEST_LEVELS)
            continue;
        struct knee knee = knee_find(sheet, *group, size);
        if (!knee.at)
            continue;
        LIST_ADD(arena, places, knee.at->value);
        if (!lead.knee.at || leads(&knee, &lead.knee))
            lead = (struct curve){*group, knee};
    }
    tell_knee(inquiry, lead.rows, size, &lead.knee, describe_others(sheet, places));
}

void find_size_knees(const struct inquiry *inquiry) {
    struct arena *arena = inquiry->sheet->arena;
    struct roles roles = axes_roles(inquiry->sheet, inquiry->rows);
    EACH(size, roles.sizes) {
        key_list others = {0};
        EACH(kind, roles.kinds)
            LIST_ADD(arena, others, *kind);
        EACH(other, roles.sizes)
            if (other != size)
                LIST_ADD(arena, others, *other);
        find_knee(inquiry, *size, others);
    }
}

void find_tuning_knees(const struct inquiry *inquiry, const struct contest *contest) {
    EACH(axis, contest->axes)
        if (axis->count == 1) {
            struct knee knee = knee_find(inquiry->sheet, contest->kin, axis->items[0]);
            tell_knee(inquiry, contest->rows, axis->items[0], &knee, "");
        }
}
