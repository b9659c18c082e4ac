#include "worker/reference/save_outputs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/pages.h"
#include "base/clock.h"
#include "worker/verify/check.h"
#include "worker/verify/outputs.h"
#include "worker/verify/unwritten.h"

/* Adds a mask to the file if some elements are unwritten. */
static bool save_file(struct execution *exec, const struct device_buffer *buffer, const void *bytes,
                      size_t size, index_list unwritten, struct failure *failure) {
    struct file_draft draft;
    struct error error;
    const char *path =
        arena_format(exec->arena, "%s%s", exec->job->output_prefix, buffer->info.name);
    bool ok = file_draft_open(&draft, path, &error);
    if (ok)
        fwrite(bytes, 1, size, draft.stream);
    if (ok && unwritten.count) {
        unsigned char *mask = memset(memory_new(buffer->info.count, 1), 1, buffer->info.count);
        EACH(index, unwritten)
            mask[*index] = 0;
        fwrite(mask, 1, buffer->info.count, draft.stream);
        free(mask);
    }
    return (ok && file_draft_commit(&draft, &error)) ||
           failure_from(failure, STATUS_CRASHED, &error);
}

static size_t count_not_finite(const struct device_buffer *buffer, const void *elements,
                               index_list unwritten) {
    enum dtype type = buffer->info.type;
    size_t count = 0;
    if (type == TYPE_FLOAT)
        for (size_t i = 0; i < buffer->info.count; i++)
            count += isfinite(((const float *)elements)[i]) ? 0 : 1;
    else if (dtypes[type].is_real)
        for (size_t i = 0; i < buffer->info.count; i++)
            count += isfinite(element_load(type, elements, i)) ? 0 : 1;
    EACH(index, unwritten)
        count -= isfinite(element_load(type, elements, *index)) ? 0 : 1;
    return count;
}

static bool hash_outputs(struct execution *exec, uint64_t *hash, struct failure *failure) {
    EACH(buffer, exec->context->buffers) {
        if (!role_is_checked((*buffer)->info.role))
            continue;
        const unsigned char *elements = device_buffer_fetch(*buffer, failure);
        if (!elements)
            return false;
        *hash = hash_bytes(*hash, elements, (*buffer)->memory->size);
    }
    return true;
}

/* Harder integers may be indices. If they lead outside a buffer, other guards change the result. */
static bool check_stays_inside(struct execution *exec, struct failure *failure) {
    bool has_harder_integers = false;
    EACH(buffer, exec->job->buffers)
        has_harder_integers |= init_is_harder(buffer->init.kind) && !dtypes[buffer->type].is_real;
    uint64_t before = 0, after = 0;
    return !has_harder_integers ||
           (hash_outputs(exec, &before, failure) &&
            execution_load_input(exec, FIRST_INPUT, 0, false, failure) &&
            execution_launch(exec, CACHE_WARM, 0, failure) && hash_outputs(exec, &after, failure) &&
            (before == after || failure_set(failure, STATUS_WRONG, "it reads outside a buffer")));
}

static bool save_buffers(struct execution *exec, const index_list *unwritten,
                         struct failure *failure) {
    bool wrote = false, has_inout = false;
    double not_finite = 0;
    for (size_t i = 0; i < exec->context->buffers.count; i++) {
        struct device_buffer *buffer = exec->context->buffers.items[i];
        if (!role_is_checked(buffer->info.role))
            continue;
        const unsigned char *elements = device_buffer_fetch(buffer, failure);
        if (!elements || !output_check_bools(buffer, failure) ||
            !save_file(exec, buffer, elements, buffer->memory->size, unwritten[i], failure))
            return false;
        wrote |=
            buffer->info.role == ROLE_OUT
                ? unwritten[i].count < buffer->info.count
                : memcmp(elements, buffer_data_initial(buffer->current), buffer->memory->size) != 0;
        has_inout |= buffer->info.role != ROLE_OUT;
        not_finite += (double)count_not_finite(buffer, elements, unwritten[i]);
    }
    LIST_ADD(exec->arena, exec->measurement->readings, not_finite);
    return wrote || failure_set(failure, STATUS_WRONG, "it wrote nothing%s",
                                has_inout ? ", or only the values that were there; if that is "
                                            "right, choose an 'init' that it changes"
                                          : "");
}

/* A reference that takes longer than ENOUGH_MS in all runs less often. */
enum { MIN_RUNS = 2, MAX_RUNS = 6, ENOUGH_MS = 20000 };

/* What the sensitivity runs keep for one buffer. */
struct sensitivity_record {
    struct memory input, output; /* as they were at first */
    struct memory moves;         /* the largest so far, as doubles */
};

static bool is_changed(const struct buffer *buffer) {
    return dtypes[buffer->type].is_real &&
           (init_is_drawn(buffer->init.kind) || buffer->init.kind == INIT_SETUP);
}

static bool copy_of(struct memory *copy, const void *bytes, size_t size, struct failure *failure) {
    return bytes && host_memory_map(copy, size, failure) && memcpy(copy->host, bytes, size);
}

static bool start_record(struct execution *exec, size_t position, struct sensitivity_record *record,
                         struct failure *failure) {
    struct device_buffer *buffer = exec->context->buffers.items[position];
    size_t size = buffer->memory->size;
    return (!is_changed(&exec->job->buffers.items[position]) ||
            copy_of(&record->input, buffer_data_initial(buffer->current), size, failure)) &&
           (!role_is_checked(buffer->info.role) ||
            (copy_of(&record->output, device_buffer_fetch(buffer, failure), size, failure) &&
             host_memory_map(&record->moves, buffer->info.count * sizeof(double), failure)));
}

/* Each share has its own size, or two terms that cancel would often move together. A whole number
 * from a setup may be an index or a flag, so it stays. */
static bool change_input(struct device_buffer *buffer, bool is_drawn,
                         const struct sensitivity_record *record, unsigned run, double step,
                         struct failure *failure) {
    enum dtype type = buffer->info.type;
    uint64_t seed = hash_string(run, buffer->info.name);
    for (size_t i = 0; record->input.host && i < buffer->info.count; i++) {
        double value = element_load(type, record->input.host, i);
        double share = sqrt(3) * step * (double)(int64_t)hash_number(seed, i) * 0x1p-63;
        if (value != floor(value) || is_drawn)
            element_store(type, buffer_data_initial(buffer->current), i, value * (1 + share));
    }
    return device_buffer_publish(buffer, failure);
}

/* A real's move is divided by the step, to be a size like the real itself. */
static bool record_moves(struct device_buffer *buffer, const struct sensitivity_record *record,
                         double step, struct failure *failure) {
    enum dtype type = buffer->info.type;
    double *moves = (double *)record->moves.host;
    const unsigned char *elements = moves ? device_buffer_fetch(buffer, failure) : NULL;
    for (size_t i = 0; elements && i < buffer->info.count; i++) {
        double move =
            fabs(element_load(type, elements, i) - element_load(type, record->output.host, i));
        move /= dtypes[type].is_real ? step : 1;
        moves[i] = isfinite(move) && move > moves[i] ? move : moves[i];
    }
    return !moves || elements;
}

static bool run_changed(struct execution *exec, const struct sensitivity_record *records,
                        unsigned run, double step, struct failure *failure) {
    struct device_context *context = exec->context;
    bool ok = true;
    for (size_t i = 0; ok && i < context->buffers.count; i++)
        ok = change_input(context->buffers.items[i],
                          init_is_drawn(exec->job->buffers.items[i].init.kind), &records[i], run,
                          step, failure);
    ok = ok && execution_load_input(exec, FIRST_INPUT, 0, true, failure) &&
         execution_launch(exec, CACHE_WARM, 0, failure);
    for (size_t i = 0; ok && i < context->buffers.count; i++)
        ok = record_moves(context->buffers.items[i], &records[i], step, failure);
    return ok;
}

/* How far each of a reference's outputs moves when every random input changes a little.
 *
 * A sum of signed terms can be near 0 while its rounding error is that of the terms. The output
 * does not show how large those were, but this does: a change of the inputs by a share `step` moves
 * the sum by `step` times the root of the terms' squares. */
static bool save_sensitivity(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    struct sensitivity_record *records =
        arena_new(exec->arena, context->buffers.count, sizeof *records);
    double step = 0;
    EACH(buffer, exec->job->buffers)
        step = fmax(step, is_changed(buffer) ? dtypes[buffer->type].default_rtol : 0);
    bool ok = true;
    for (size_t i = 0; ok && i < context->buffers.count; i++)
        ok = start_record(exec, i, &records[i], failure);
    int64_t start = clock_ns();
    for (unsigned run = 0; ok && run < (clock_ms_since(start) < ENOUGH_MS ? MAX_RUNS : MIN_RUNS);
         run++)
        ok = run_changed(exec, records, run, step, failure);
    for (size_t i = 0; i < context->buffers.count; i++) {
        struct device_buffer *buffer = context->buffers.items[i];
        ok = ok && (!records[i].moves.host ||
                    save_file(exec, buffer, records[i].moves.host,
                              buffer->info.count * sizeof(double), (index_list){0}, failure));
        pages_unmap(&records[i].input);
        pages_unmap(&records[i].output);
        pages_unmap(&records[i].moves);
        buffer->key = 0; /* the input has changed, so no job may reuse this buffer */
    }
    return ok;
}

bool save_outputs(struct execution *exec, struct failure *failure) {
    enum { NAN_GUARDS = PATTERN_COUNT - 1 };
    struct device_context *context = exec->context;
    /* If harder values lead a reference outside a buffer, NaN guards make its output not finite. */
    if (input_is_harder(exec->job, FIRST_INPUT) &&
        !execution_load_input(exec, FIRST_INPUT, NAN_GUARDS, false, failure))
        return false;
    if (!execution_launch(exec, CACHE_WARM, 0, failure) || !check_inputs_and_guards(exec, failure))
        return false;
    if (exec->job->finds_sensitivity)
        return save_sensitivity(exec, failure);
    index_list *unwritten = arena_new(exec->arena, context->buffers.count, sizeof *unwritten);
    bool ok = check_stays_inside(exec, failure) && find_unwritten(exec, unwritten, failure) &&
              save_buffers(exec, unwritten, failure) && check_inputs_and_guards(exec, failure);
    for (size_t i = 0; i < context->buffers.count; i++)
        free(unwritten[i].items);
    return ok;
}
