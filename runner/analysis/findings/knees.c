/* Finds the knees along sizes and along tuning axes. */
#include "analysis/dataset/describe.h"
#include "analysis/findings/context.h"

/* The longest curve is the one to describe, and of those the one that ends fastest. */
static bool is_more_typical(const struct knee *knee, const struct knee *other) {
    size_t count = knee->curve.count;
    if (count != other->curve.count)
        return count > other->curve.count;
    return knee->curve.items[count - 1].time.value < other->curve.items[count - 1].time.value;
}

static const char *describe_others(const struct dataset *data, value_list knee_values) {
    knee_values = values_distinct(data->arena, knee_values);
    if (knee_values.count < 2)
        return "";
    return arena_format(data->arena, " Other settings put the knee from %s to %s.",
                        value_string(data->arena, knee_values.items[0]),
                        value_string(data->arena, knee_values.items[knee_values.count - 1]));
}

static void add_knee(const struct finding_context *context, const struct column *axis,
                     const struct knee *knee, const char *more) {
    struct arena *arena = context->data->arena;
    const struct curve_point *at = knee->at, *risen = knee->risen;
    if (at)
        finding_add(context, "knee", "Time is flat within %s up to %s=%s, and %s at %s.%s",
                    describe_bound(arena, knee->spread), axis->name, value_string(arena, at->value),
                    describe_longer(arena, risen->time.value / at->time.value),
                    value_string(arena, risen->value), more);
}

static void find_knee(const struct finding_context *context, const struct column *size,
                      key_list others) {
    const struct dataset *data = context->data;
    struct arena *arena = data->arena;
    group_list groups = dataset_group(data, context->device_rows, others);
    struct finding_context about = *context;
    struct knee typical = {0};
    value_list knee_values = {0};
    EACH(group, groups) {
        if (group->count < KNEE_MIN_POINTS)
            continue;
        struct knee knee = knee_find(data, *group, size);
        if (!knee.at)
            continue;
        LIST_ADD(arena, knee_values, knee.at->value);
        if (!typical.at || is_more_typical(&knee, &typical)) {
            typical = knee;
            about.rows = *group;
        }
    }
    add_knee(&about, size, &typical, describe_others(data, knee_values));
}

void find_size_knees(const struct finding_context *context) {
    struct arena *arena = context->data->arena;
    struct roles roles = axes_roles(context->data, context->device_rows);
    EACH(size, roles.sizes) {
        key_list others = {0};
        LIST_ADD_ALL(arena, others, roles.kinds);
        EACH(other, roles.sizes)
            if (other != size)
                LIST_ADD(arena, others, *other);
        find_knee(context, *size, others);
    }
}

void find_tuning_knees(const struct finding_context *context) {
    EACH(axis, context->axes)
        if (axis->count == 1) {
            struct knee knee = knee_find(context->data, context->same_variant, axis->items[0]);
            add_knee(context, axis->items[0], &knee, "");
        }
}
