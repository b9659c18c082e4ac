#include "worker/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "worker/assist.h"

struct shown {
    char text[32];
};

static struct shown show(enum element_type type, const void *elements, size_t index) {
    const struct element_info *info = &element_types[type];
    struct shown shown;
    if (info->is_real)
        snprintf(shown.text, sizeof shown.text, "%.*g",
                 type == TYPE_DOUBLE  ? 17
                 : type == TYPE_FLOAT ? 9
                                      : 5,
                 element_load(type, elements, index));
    else
        snprintf(shown.text, sizeof shown.text, info->is_signed ? "%" PRId64 : "%" PRIu64,
                 element_load_integer(type, elements, index));
    return shown;
}

struct matching {
    const unsigned char *bytes, *image;
    _Atomic bool differs;
};

static void match_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct matching *matching = context;
    if (memcmp(matching->bytes + start, matching->image + start, end - start) != 0)
        matching->differs = true;
}

/* How many of the whole elements in a stretch of the slot's memory changed, and the first. */
static size_t count_changed(struct gang *gang, const struct slot *slot, const unsigned char *bytes,
                            size_t start, size_t size, size_t *first) {
    size_t width = element_types[slot->buffer.type].size, changed = 0;
    struct matching matching = {bytes + start, slot->image.host + start, false};
    gang_for(gang, size, 2, match_part, &matching);
    if (!matching.differs)
        return 0;
    for (size_t at = start; at < start + size; at += width)
        if (memcmp(bytes + at, slot->image.host + at, width) != 0 && !changed++)
            *first = at / width;
    return changed;
}

static bool check_slot_rest(struct trial *trial, struct slot *slot, struct failure *failure) {
    struct gang *gang = trial->gang;
    const struct memory *memory = slot->memory;
    const struct buffer *buffer = &slot->buffer;
    const unsigned char *bytes = slot_fetch(trial->rig, slot, failure);
    if (!bytes)
        return false;
    size_t first = 0, front = memory->front / element_types[buffer->type].size;
    size_t after =
        count_changed(gang, slot, bytes, memory->front + memory->size, memory->back, &first);
    size_t before = count_changed(gang, slot, bytes, 0, memory->front, &first);
    if (before || after) {
        failure_set(failure, STATUS_WRONG,
                    "%s[%td] was written, outside its %zu elements: it is %s; %zu %s changed",
                    buffer->name, (ptrdiff_t)first - (ptrdiff_t)front, buffer->count,
                    show(buffer->type, bytes, first).text, before + after,
                    before + after == 1 ? "guard element" : "guard elements");
        failure->is_fatal = true; /* other writes may have gone further */
        return false;
    }
    size_t changed = buffer->role == ROLE_IN
                         ? count_changed(gang, slot, bytes, memory->front, memory->size, &first)
                         : 0;
    return !changed || failure_set(failure, STATUS_WRONG,
                                   "the input %s[%zu] changed from %s to %s; %zu of %zu elements "
                                   "changed (a result needs role: out or inout)",
                                   buffer->name, first - front,
                                   show(buffer->type, slot->image.host, first).text,
                                   show(buffer->type, bytes, first).text, changed, buffer->count);
}

static bool check_unassured_rest(struct trial *trial, const struct assurance *assurances,
                                 struct failure *failure) {
    struct rig *rig = trial->rig;
    for (size_t i = 0; i < rig->slots.count; i++)
        if (!(assurances && assurances[i].rest_is_unchanged) &&
            !check_slot_rest(trial, rig->slots.items[i], failure))
            return false;
    trial->rest_is_intact = true;
    return true;
}

bool check_rest(struct trial *trial, struct failure *failure) {
    return check_unassured_rest(trial, NULL, failure);
}

static bool compare_on_host(struct trial *trial, struct slot *slot, double *max_error,
                            struct failure *failure) {
    const struct buffer *buffer = &slot->buffer;
    const unsigned char *elements = slot_fetch(trial->rig, slot, failure);
    if (!elements)
        return false;
    elements += slot->memory->front;
    struct comparison found = truth_compare(&slot->truth, elements, trial->gang);
    *max_error = found.max_error;
    if (!found.differing)
        return true;
    size_t size = element_types[buffer->type].size, at = found.first * size;
    bool is_unwritten =
        buffer->role == ROLE_OUT && memcmp(elements + at, slot_initial(slot) + at, size) == 0;
    return failure_set(
        failure, STATUS_WRONG, "%s[%zu] is %s, expected %s; %zu of %zu elements differ",
        buffer->name, found.first,
        is_unwritten ? "unwritten" : show(buffer->type, elements, found.first).text,
        show(buffer->type, slot->truth.values, found.first).text, found.differing, buffer->count);
}

static bool check_written(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    index_list *unwritten = memory_new(rig->slots.count, sizeof *unwritten);
    bool ok = find_unwritten(trial, unwritten, failure);
    for (size_t i = 0; i < rig->slots.count; i++) {
        const struct buffer *buffer = &rig->slots.items[i]->buffer;
        if (ok && unwritten[i].count)
            ok =
                failure_set(failure, STATUS_WRONG,
                            "%s[%zu] is unwritten, as are %zu of its %zu elements in all",
                            buffer->name, unwritten[i].items[0], unwritten[i].count, buffer->count);
        free(unwritten[i].items);
    }
    free(unwritten);
    return ok;
}

static bool check_outputs(struct trial *trial, struct assurance *assurances,
                          struct failure *failure) {
    struct rig *rig = trial->rig;
    double *max_error = &trial->measurement->facts[FACT_MAX_ERROR];
    bool may_be_unwritten = false;
    for (size_t i = 0; i < rig->slots.count; i++) {
        struct slot *slot = rig->slots.items[i];
        may_be_unwritten |= slot->buffer.check == CHECK_WRITTEN && !assurances[i].output_is_right;
        if (slot->buffer.check != CHECK_EXPECTED)
            continue;
        if (!assurances[i].output_is_right &&
            !compare_on_host(trial, slot, &assurances[i].max_error, failure))
            return false;
        *max_error = fmax(*max_error, assurances[i].max_error);
    }
    return !may_be_unwritten || check_written(trial, failure);
}

bool check_launch(struct trial *trial, bool with_rest, struct failure *failure) {
    struct rig *rig = trial->rig;
    struct assurance *assurances = memory_new(rig->slots.count, sizeof *assurances);
    bool ok = assist_check(rig, with_rest, assurances, failure) &&
              (!with_rest || check_unassured_rest(trial, assurances, failure)) &&
              check_outputs(trial, assurances, failure);
    /* A stray write is the likelier cause of a wrong output, and the worse news. */
    if (!ok && !with_rest && failure->status == STATUS_WRONG)
        check_rest(trial, failure);
    free(assurances);
    return ok;
}
