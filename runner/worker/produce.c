/* A setup or a reference: one untimed run, whose outputs become files for the cases to map. */
#include <stdlib.h>
#include <string.h>

#include "worker/check.h"
#include "worker/run.h"

static void write_mask(FILE *stream, size_t count, index_list unwritten) {
    unsigned char *mask = memset(memory_new(count, 1), 1, count);
    EACH(index, unwritten)
        mask[*index] = 0;
    fwrite(mask, 1, count, stream);
    free(mask);
}

static bool store(struct trial *trial, struct slot *slot, index_list unwritten, bool *wrote,
                  struct failure *failure) {
    const unsigned char *elements = slot_fetch(trial->rig, slot, failure);
    if (!elements)
        return false;
    elements += slot->memory->front;
    *wrote |= slot->buffer.role == ROLE_OUT
                  ? unwritten.count < slot->buffer.count
                  : memcmp(elements, slot_initial(slot), slot->memory->size) != 0;
    struct file_draft draft;
    struct error error;
    const char *path =
        arena_format(trial->arena, "%s%s", trial->job->output_prefix, slot->buffer.name);
    bool ok = file_draft_open(&draft, path, &error);
    if (ok) {
        fwrite(elements, 1, slot->memory->size, draft.stream);
        if (unwritten.count)
            write_mask(draft.stream, slot->buffer.count, unwritten);
        ok = file_draft_commit(&draft, &error);
    }
    return ok || failure_set(failure, STATUS_CRASHED, "%s", error.message);
}

bool trial_produce(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    index_list *unwritten = arena_new(trial->arena, rig->slots.count, sizeof *unwritten);
    bool wrote = false;
    bool ok = trial_launch(trial, CACHE_WARM, 0, failure) && check_rest(trial, failure) &&
              find_unwritten(trial, unwritten, failure);
    for (size_t i = 0; i < rig->slots.count; i++) {
        if (ok && role_is_checked(rig->slots.items[i]->buffer.role))
            ok = store(trial, rig->slots.items[i], unwritten[i], &wrote, failure);
        free(unwritten[i].items);
    }
    return ok && (wrote || failure_set(failure, STATUS_WRONG, "it wrote nothing"));
}
