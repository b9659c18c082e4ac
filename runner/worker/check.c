#include "worker/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job/input.h"
#include "worker/builtin_kernels.h"
#include "worker/check_function.h"
#include "worker/late_writes.h"
#include "worker/outputs.h"

struct matching {
    const unsigned char *bytes, *wanted;
    _Atomic bool differs;
};

static void match_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct matching *matching = context;
    if (memcmp(matching->bytes + start, matching->wanted + start, end - start) != 0)
        matching->differs = true;
}

/* How many elements changed in `size` bytes from `offset` on, which counts from the slot's first
 * element. Sets `first` to the index of the first of them. */
static size_t count_changed(struct thread_pool *pool, const struct slot *slot,
                            const unsigned char *elements, ptrdiff_t offset,
                            const unsigned char *wanted, size_t size, ptrdiff_t *first) {
    size_t width = dtypes[slot->buffer.type].size, changed = 0;
    struct matching matching = {elements + offset, wanted, false};
    thread_pool_for(pool, size, 2, match_part, &matching);
    for (size_t at = 0; matching.differs && at < size; at += width)
        if (memcmp(matching.bytes + at, wanted + at, width) != 0 && !changed++)
            *first = (offset + (ptrdiff_t)at) / (ptrdiff_t)width;
    return changed;
}

static bool check_slot_rest(struct trial *trial, struct slot *slot, struct failure *failure) {
    const struct memory *memory = slot->memory;
    const struct buffer *buffer = &slot->buffer;
    const unsigned char *elements = slot_fetch(trial->rig, slot, failure),
                        *guards = slot->guards + slot_guard_offset(slot, slot->guard_turn);
    if (!elements)
        return false;
    ptrdiff_t first = 0, width = (ptrdiff_t)dtypes[buffer->type].size;
    size_t changed = count_changed(NULL, slot, elements, (ptrdiff_t)memory->size,
                                   guards + memory->front, memory->back, &first);
    changed += count_changed(NULL, slot, elements, -(ptrdiff_t)memory->front, guards, memory->front,
                             &first);
    if (changed) {
        failure_set(failure, STATUS_WRONG,
                    "%s[%td] was written, outside its %zu elements: it is %s; %zu %s changed",
                    buffer->name, first, buffer->count,
                    element_text(buffer->type, elements + first * width, 0).text, changed,
                    changed == 1 ? "guard element" : "guard elements");
        failure->is_fatal = true; /* other writes may have gone further */
        return false;
    }
    const unsigned char *initial = contents_initial(slot->now);
    if (buffer->role != ROLE_IN)
        return true;
    uint64_t hash = thread_pool_hash(trial->pool, elements, memory->size);
    if (hash != slot->now->passed_hash)
        changed = count_changed(trial->pool, slot, elements, 0, initial, memory->size, &first);
    slot->now->passed_hash = changed ? 0 : hash;
    return !changed ||
           failure_set(failure, STATUS_WRONG,
                       "the input %s[%td] changed from %s to %s; %zu of %zu elements changed (a "
                       "result needs role: out or inout)",
                       buffer->name, first, element_text(buffer->type, initial, (size_t)first).text,
                       element_text(buffer->type, elements, (size_t)first).text, changed,
                       buffer->count);
}

static bool check_unassured_rest(struct trial *trial, const struct assurance *assurances,
                                 struct failure *failure) {
    struct rig *rig = trial->rig;
    for (size_t i = 0; i < rig->slots.count; i++)
        if (!assurances[i].rest_is_unchanged &&
            !check_slot_rest(trial, rig->slots.items[i], failure))
            return false;
    trial->rest_is_intact = true;
    return true;
}

bool check_rest(struct trial *trial, struct failure *failure) {
    if (trial->rest_is_intact)
        return true;
    struct assurance *assurances = memory_new(trial->rig->slots.count, sizeof *assurances);
    bool ok = assist_check(trial->rig, false, true, assurances, failure) &&
              check_unassured_rest(trial, assurances, failure);
    free(assurances);
    return ok;
}

bool check_and_load_input(struct trial *trial, size_t input, struct failure *failure) {
    return check_rest(trial, failure) &&
           trial_load_input(trial, input, trial->guard_turn + 1, input == trial->input, failure);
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

static bool check_values(struct trial *trial, struct assurance *assurances,
                         struct failure *failure) {
    struct rig *rig = trial->rig;
    double *max_error = &trial->measurement->metrics[METRIC_MAX_ERROR];
    for (size_t i = 0; i < rig->slots.count; i++) {
        struct slot *slot = rig->slots.items[i];
        if (slot->now->check != CHECK_EXPECTED)
            continue;
        if (!assurances[i].output_is_right &&
            !output_compare(trial, slot, &assurances[i].max_error, failure))
            return false;
        if (trial->input == FIRST_INPUT)
            *max_error = fmax(*max_error, assurances[i].max_error);
    }
    return !trial->check || job_input(trial->job, trial->input).is_only_timed ||
           check_function_call(trial, failure);
}

static bool may_be_unwritten(const struct rig *rig, const struct assurance *assurances) {
    for (size_t i = 0; i < rig->slots.count; i++)
        if (rig->slots.items[i]->now->check == CHECK_WRITTEN && !assurances[i].output_is_right)
            return true;
    return false;
}

bool check_launch(struct trial *trial, bool with_rest, struct failure *failure) {
    struct rig *rig = trial->rig;
    late_writes_begin(trial);
    struct assurance *assurances = memory_new(rig->slots.count, sizeof *assurances);
    bool ok = assist_check(rig, true, with_rest, assurances, failure) &&
              (!with_rest || check_unassured_rest(trial, assurances, failure)) &&
              check_values(trial, assurances, failure);
    ok = late_writes_end(trial, ok, failure) &&
         (!may_be_unwritten(rig, assurances) || check_written(trial, failure));
    /* A stray write is the likelier cause of a wrong output, and the worse news. */
    if (!ok && !with_rest && failure->status == STATUS_WRONG && !failure->is_fatal)
        check_rest(trial, failure);
    trial->turn += ok && !job_input(trial->job, trial->input).is_only_timed;
    free(assurances);
    return ok;
}

/* A kernel with memory of its own sees each poison there. On a GPU the driver tells which have. */
bool check_first_launches(struct trial *trial, struct failure *failure) {
    const struct rig *rig = trial->rig;
    bool sees_poison = rig->driver->poison_stacks || trial->shared_bytes > 0 ||
                       (rig->info.is_gpu && trial->has_private_memory);
    for (unsigned launch = 0; launch < (sees_poison ? TURNS : 1); launch++) {
        if (!trial_launch_filled(trial, private_poison(launch), failure))
            return false;
        if (!check_launch(trial, false, failure))
            return check_explain(trial, private_poison(launch), failure);
    }
    return true;
}

/* What a launch finds in memory that it should not read. */
struct surroundings {
    unsigned guard_turn, turn;
    uint32_t private_word;
};

/* On the first input. A fatal failure replaces the one that is being explained. */
static bool passes_in(struct trial *trial, struct surroundings surroundings,
                      struct failure *failure) {
    struct failure again = {0};
    enum need need = trial->measurement->need;
    trial->turn = surroundings.turn;
    bool ok = !failure->is_fatal && check_rest(trial, &again) &&
              trial_load_input(trial, FIRST_INPUT, surroundings.guard_turn, false, &again) &&
              trial_launch_filled(trial, surroundings.private_word, &again) &&
              check_launch(trial, true, &again);
    trial->measurement->need = need;
    if (!ok && again.is_fatal)
        *failure = again;
    return ok;
}

/* Tries each part of the surroundings alone. NULL if none makes the difference. */
static const char *find_cause(struct trial *trial, struct surroundings failed,
                              struct failure *failure) {
    if (!passes_in(trial, (struct surroundings){0}, failure))
        return NULL;
    if (failed.private_word &&
        !passes_in(trial, (struct surroundings){.private_word = failed.private_word}, failure))
        return "shared, local or stack memory that it has not written";
    if (failed.guard_turn &&
        !passes_in(trial, (struct surroundings){.guard_turn = failed.guard_turn}, failure))
        return "the guards around the inputs, so it reads outside a buffer";
    if (failed.turn && !passes_in(trial, (struct surroundings){.turn = failed.turn}, failure))
        return "what the output held before the launch";
    return NULL;
}

bool check_explain(struct trial *trial, uint32_t private_word, struct failure *failure) {
    size_t input = trial->input;
    bool is_first = trial->turn == 0;
    struct surroundings failed = {trial->guard_turn % TURNS, trial->turn % TURNS, private_word};
    bool may_launch =
        failure->status == STATUS_WRONG && trial->rest_is_intact && !trial->knows_cause;
    const char *cause = may_launch ? find_cause(trial, failed, failure) : NULL;
    trial->rig->heartbeat->input = input;
    if (cause && !failure->is_fatal) {
        failure_explain(failure, ". The result depends on %s", cause);
        trial->measurement->need = NEED_NOTHING;
    } else if (input_differs(trial->job, input)) {
        input_explain(trial->job, input, !trial->knows_cause, failure);
    } else if (failure->status == STATUS_WRONG && !is_first) {
        failure_explain(failure, ", though the first launch was right");
    }
    return false;
}
