/* How far each of a reference's outputs moves when every random input changes a little.
 *
 * A sum of signed terms can be near 0 while its rounding error is that of the terms. The output
 * does not show how large those were, but this does: a change of the inputs by a share `step` moves
 * the sum by `step` times the root of the terms' squares. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "host/pages.h"
#include "worker/check.h"
#include "worker/run.h"

/* A slow reference runs less often. */
enum { MIN_RUNS = 2, MAX_RUNS = 6, ENOUGH_MS = 20000 };

/* For one slot. */
struct record {
    struct memory input, output; /* as they were at first */
    struct memory moves;         /* the largest so far, as doubles */
};

static bool is_changed(const struct buffer *buffer) {
    return dtypes[buffer->type].is_real && init_is_drawn(buffer->init.kind);
}

static bool copy_of(struct memory *copy, const void *bytes, size_t size, struct failure *failure) {
    return bytes && host_memory_map(copy, size, failure) && memcpy(copy->host, bytes, size);
}

static bool start_record(struct trial *trial, size_t position, struct record *record,
                         struct failure *failure) {
    struct slot *slot = trial->rig->slots.items[position];
    size_t size = slot->memory->size;
    return (!is_changed(&trial->job->buffers.items[position]) ||
            copy_of(&record->input, contents_initial(slot->now), size, failure)) &&
           (!role_is_checked(slot->buffer.role) ||
            (copy_of(&record->output, slot_fetch(trial->rig, slot, failure), size, failure) &&
             host_memory_map(&record->moves, slot->buffer.count * sizeof(double), failure)));
}

static bool change_input(struct rig *rig, struct slot *slot, const struct record *record,
                         unsigned run, double step, struct failure *failure) {
    enum dtype type = slot->buffer.type;
    uint64_t seed = hash_string(run, slot->buffer.name);
    for (size_t i = 0; record->input.host && i < slot->buffer.count; i++)
        element_store(type, contents_initial(slot->now), i,
                      element_load(type, record->input.host, i) *
                          (hash_number(seed, i) & 1 ? 1 + step : 1 - step));
    return slot_publish(rig, slot, failure);
}

/* A real's move is divided by the step, to be a size like the real itself. */
static bool note_moves(struct rig *rig, struct slot *slot, const struct record *record, double step,
                       struct failure *failure) {
    enum dtype type = slot->buffer.type;
    double *moves = (double *)record->moves.host;
    const unsigned char *elements = moves ? slot_fetch(rig, slot, failure) : NULL;
    for (size_t i = 0; elements && i < slot->buffer.count; i++) {
        double move =
            fabs(element_load(type, elements, i) - element_load(type, record->output.host, i));
        move /= dtypes[type].is_real ? step : 1;
        moves[i] = isfinite(move) && move > moves[i] ? move : moves[i];
    }
    return !moves || elements;
}

static bool run_changed(struct trial *trial, const struct record *records, unsigned run,
                        double step, struct failure *failure) {
    struct rig *rig = trial->rig;
    bool ok = true;
    for (size_t i = 0; ok && i < rig->slots.count; i++)
        ok = change_input(rig, rig->slots.items[i], &records[i], run, step, failure);
    ok = ok && trial_load_input(trial, FIRST_INPUT, 0, true, failure) &&
         trial_launch(trial, CACHE_WARM, 0, failure);
    for (size_t i = 0; ok && i < rig->slots.count; i++)
        ok = note_moves(rig, rig->slots.items[i], &records[i], step, failure);
    return ok;
}

bool trial_find_sensitivity(struct trial *trial, struct failure *failure) {
    struct rig *rig = trial->rig;
    struct record *records = arena_new(trial->arena, rig->slots.count, sizeof *records);
    double step = 0;
    EACH(buffer, trial->job->buffers)
        step = fmax(step, is_changed(buffer) ? dtypes[buffer->type].default_rtol : 0);
    bool ok = true;
    for (size_t i = 0; ok && i < rig->slots.count; i++)
        ok = start_record(trial, i, &records[i], failure);
    int64_t start = clock_ns();
    for (unsigned run = 0; ok && run < (clock_ms_since(start) < ENOUGH_MS ? MAX_RUNS : MIN_RUNS);
         run++)
        ok = run_changed(trial, records, run, step, failure);
    for (size_t i = 0; i < rig->slots.count; i++) {
        struct slot *slot = rig->slots.items[i];
        ok = ok && (!records[i].moves.host ||
                    trial_save(trial, slot, records[i].moves.host,
                               slot->buffer.count * sizeof(double), (index_list){0}, failure));
        pages_unmap(&records[i].input);
        pages_unmap(&records[i].output);
        pages_unmap(&records[i].moves);
        slot->key = 0; /* its input is no longer what any job wants */
    }
    return ok;
}
