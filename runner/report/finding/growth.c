/* The knee of each axis that changes the problem, in words. */
#include "report/describe.h"
#include "report/finding/inquiry.h"
#include "report/finding/knee.h"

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
    const struct level *at = lead.knee.at, *risen = lead.knee.risen;
    if (at)
        inquiry_find(inquiry, inquiry_name(inquiry, lead.rows), "knee",
                     "Time is flat within %s up to %s=%s, and %s at %s.%s",
                     describe_bound(arena, lead.knee.spread), size->name,
                     value_string(arena, at->value),
                     describe_longer(arena, risen->time.value / at->time.value),
                     value_string(arena, risen->value), describe_others(sheet, places));
}

void find_knees(const struct inquiry *inquiry) {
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
