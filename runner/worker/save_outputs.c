/* A setup or a reference: one untimed run, whose outputs become files for the cases to map. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "worker/check.h"
#include "worker/run.h"

bool trial_save(struct trial *trial, const struct slot *slot, const void *bytes, size_t size,
                index_list unwritten, struct failure *failure) {
    struct file_draft draft;
    struct error error;
    const char *path =
        arena_format(trial->arena, "%s%s", trial->job->output_prefix, slot->buffer.name);
    bool ok = file_draft_open(&draft, path, &error);
    if (ok)
        fwrite(bytes, 1, size, draft.stream);
    if (ok && unwritten.count) {
        unsigned char *mask = memset(memory_new(slot->buffer.count, 1), 1, slot->buffer.count);
        EACH(index, unwritten)
            mask[*index] = 0;
        fwrite(mask, 1, slot->buffer.count, draft.stream);
        free(mask);
    }
    return (ok && file_draft_commit(&draft, &error)) ||
           failure_from(failure, STATUS_CRASHED, &error);
}

static size_t count_not_finite(const struct slot *slot, const void *elements,
                               index_list unwritten) {
    enum dtype type = slot->buffer.type;
    size_t count = 0;
    if (type == TYPE_FLOAT)
        for (size_t i = 0; i < slot->buffer.count; i++)
            count += isfinite(((const float *)elements)[i]) ? 0 : 1;
    else if (dtypes[type].is_real)
        for (size_t i = 0; i < slot->buffer.count; i++)
            count += isfinite(element_load(type, elements, i)) ? 0 : 1;
    EACH(index, unwritten)
        count -= isfinite(element_load(type, elements, *index)) ? 0 : 1;
    return count;
}

static bool hash_outputs(struct trial *trial, uint64_t *hash, struct failure *failure) {
    EACH(slot, trial->rig->slots) {
        if (!role_is_checked((*slot)->buffer.role))
            continue;
        const unsigned char *elements = slot_fetch(trial->rig, *slot, failure);
        if (!elements)
            return false;
        *hash = hash_bytes(*hash, elements, (*slot)->memory->size);
    }
    return true;
}

/* Harder integers may be indices. If they lead outside a buffer, other guards change the result. */
static bool check_stays_inside(struct trial *trial, struct failure *failure) {
    bool has_harder_integers = false;
    EACH(buffer, trial->job->buffers)
        has_harder_integers |= init_is_harder(buffer->init.kind) && !dtypes[buffer->type].is_real;
    uint64_t before = 0, after = 0;
    return !has_harder_integers ||
           (hash_outputs(trial, &before, failure) &&
            check_and_load_input(trial, FIRST_INPUT, failure) &&
            trial_launch(trial, CACHE_WARM, 0, failure) && hash_outputs(trial, &after, failure) &&
            (before == after || failure_set(failure, STATUS_WRONG, "it reads outside a buffer")));
}

static bool save_outputs(struct trial *trial, const index_list *unwritten,
                         struct failure *failure) {
    bool wrote = false;
    double not_finite = 0;
    for (size_t i = 0; i < trial->rig->slots.count; i++) {
        struct slot *slot = trial->rig->slots.items[i];
        if (!role_is_checked(slot->buffer.role))
            continue;
        const unsigned char *elements = slot_fetch(trial->rig, slot, failure);
        if (!elements ||
            !trial_save(trial, slot, elements, slot->memory->size, unwritten[i], failure))
            return false;
        wrote |= slot->buffer.role == ROLE_OUT
                     ? unwritten[i].count < slot->buffer.count
                     : memcmp(elements, contents_initial(slot->now), slot->memory->size) != 0;
        not_finite += (double)count_not_finite(slot, elements, unwritten[i]);
    }
    LIST_ADD(trial->arena, trial->measurement->readings, not_finite);
    return wrote || failure_set(failure, STATUS_WRONG, "it wrote nothing");
}

bool trial_produce(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    if (!trial_launch(trial, CACHE_WARM, 0, failure) || !check_rest(trial, failure))
        return false;
    if (trial->job->finds_sensitivity)
        return trial_find_sensitivity(trial, failure);
    index_list *unwritten = arena_new(trial->arena, rig->slots.count, sizeof *unwritten);
    bool ok = check_stays_inside(trial, failure) && find_unwritten(trial, unwritten, failure) &&
              save_outputs(trial, unwritten, failure) && check_rest(trial, failure);
    for (size_t i = 0; i < rig->slots.count; i++)
        free(unwritten[i].items);
    return ok;
}
