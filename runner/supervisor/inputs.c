#include "supervisor/inputs.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "job/job.h"
#include "results/inputs.h"
#include "worker/device/execution.h"

static const struct row *row_of(const struct preparation *preparation) {
    return &preparation->supervisor->journal->results->rows.items[preparation->row];
}

/* Cases of one problem share all but the inputs that a single restart is timed on. */
static uint64_t need_key(const struct preparation *preparation, enum need need) {
    const struct case_summary *summary = &row_of(preparation)->summary;
    return hash_number(need == NEED_UNSEEN_INPUTS ? hash_number(summary->id, preparation->restart)
                                                  : summary->problem,
                       need);
}

bool inputs_include(const struct preparation *preparation, enum need need) {
    size_t unused;
    return (need == NEED_UNSEEN_INPUTS && row_remembers_inputs(row_of(preparation))) ||
           hash_index_find(&preparation->supervisor->granted, need_key(preparation, need), &unused);
}

void inputs_grant(const struct preparation *preparation, enum need need) {
    hash_index_add(&preparation->supervisor->granted, need_key(preparation, need), 0);
}

/* The same files give the same inputs, yet no source can hold the answers to them. */
static uint64_t sources_seed(struct supervisor *supervisor) {
    if (!supervisor->sources_seed) {
        supervisor->sources_seed = run_json_sources_hash(supervisor->run_json);
        supervisor->sources_bytes = inputs_folder_bytes(supervisor->run_json, supervisor->folder);
    }
    return supervisor->sources_seed;
}

/* Answers that are larger than all the files cannot be in them. The second input can then stay as
 * it is while a kernel is edited, so that the reference's outputs stay in the cache. */
static uint64_t second_seed(struct supervisor *supervisor, const struct job *job) {
    uint64_t seed = sources_seed(supervisor);
    double answer_bytes = 0;
    EACH(buffer, job->buffers)
        answer_bytes += role_is_checked(buffer->role) ? (double)buffer_bytes(buffer) : 0;
    return answer_bytes > supervisor->sources_bytes ? hash_string(0, "second input") : seed;
}

static struct draw draw_of(const struct preparation *preparation, enum input_kind kind,
                           uint64_t seed) {
    return (struct draw){kind, (uint64_t)metric_of_hash(seed),
                         .with_sensitivity = inputs_include(preparation, NEED_SENSITIVITY)};
}

static void add_input(struct case_inputs *inputs, struct arena *arena, struct draw draw,
                      struct input input) {
    inputs->draws[job_input_count(inputs->job)] = draw;
    LIST_ADD(arena, inputs->job->other_inputs, input);
}

static bool note_easier_input(const struct preparation *preparation, const char *cause) {
    const char *note = arena_format(
        preparation->arena,
        "On signed and larger values, %s. So the second input is only another random draw there.",
        cause);
    return journal_add_note_once(preparation->supervisor->journal, hash_string(0, "easier"), note,
                                 preparation->error);
}

/* On a value that it is not meant for, a reference may never end. */
static double harder_timeout_s(const struct drawn *first) {
    return first->jobs.of[SCOPE_REFERENCE] ? 3 + 30 * first->result.run_ms / 1e3 : 0;
}

/* The hardest that the reference can do, or else the first again. */
static bool add_second(const struct preparation *preparation, const struct drawn *first,
                       struct case_inputs *inputs) {
    const char *cause = NULL;
    struct drawn second;
    for (enum input_kind kind = INPUT_HARDER; kind <= INPUT_REDRAWN; kind++) {
        struct draw draw =
            draw_of(preparation, kind, second_seed(preparation->supervisor, inputs->job));
        if (!references_run(preparation, draw, harder_timeout_s(first), &second))
            return false;
        if (second.result.status == STATUS_PENDING) {
            inputs->result = second.result;
            return true;
        }
        const struct job *job = second.jobs.of[SCOPE_CASE];
        bool is_harder = input_is_harder(job, FIRST_INPUT);
        if (second.result.status == STATUS_OK &&
            (!is_harder || second.result.not_finite <= first->result.not_finite)) {
            add_input(inputs, preparation->arena, second.draw,
                      (struct input){job->buffers.items, false});
            return !cause || is_harder || note_easier_input(preparation, cause);
        }
        if (is_harder)
            cause = second.result.status == STATUS_OK ? "the reference is not finite"
                                                      : "the reference fails";
    }
    add_input(inputs, preparation->arena, first->draw, job_input(inputs->job, FIRST_INPUT));
    return true;
}

/* Host code could keep answers in a file, so it also meets an input that no run has had before. */
static void add_timed_only(struct arena *arena, struct case_inputs *inputs) {
    static const double MAX_BYTES = 256 << 20; /* reading more from a file saves no time */
    const struct job *job = inputs->job;
    struct buffer *buffers = arena_new(arena, job->buffers.count, sizeof *buffers);
    struct draw draw = {INPUT_REDRAWN,
                        .seed = (uint64_t)metric_of_hash(hash_number(0, (uint64_t)clock_ns()))};
    double bytes = 0;
    for (size_t i = 0; i < job->buffers.count; i++) {
        struct buffer *buffer = &buffers[i];
        *buffer = job->buffers.items[i];
        buffer->check = CHECK_NONE;
        buffer->expected = (struct data_file){0};
        buffer->sensitivity = NULL;
        if (init_is_drawn(buffer->init.kind)) {
            buffer->init.seed = hash_number(buffer->init.seed, draw.seed);
            bytes += (double)buffer_bytes(buffer);
        }
    }
    if (bytes && bytes <= MAX_BYTES)
        add_input(inputs, arena, draw, (struct input){buffers, .is_only_timed = true});
}

/* Sets `is_added` unless the reference fails on that draw, or is finite less often than `first`. */
static bool add_drawn(const struct preparation *preparation, struct draw draw,
                      const struct drawn *first, struct case_inputs *inputs, bool *is_added) {
    struct drawn drawn;
    if (!references_run(preparation, draw, draw.kind == INPUT_REDRAWN ? 0 : harder_timeout_s(first),
                        &drawn))
        return false;
    if (drawn.result.status == STATUS_PENDING)
        inputs->result = drawn.result;
    *is_added = drawn.result.status == STATUS_OK &&
                (!draw.is_spiked || drawn.result.not_finite <= first->result.not_finite);
    if (*is_added)
        add_input(inputs, preparation->arena, drawn.draw,
                  (struct input){drawn.jobs.of[SCOPE_CASE]->buffers.items, false});
    return true;
}

/* Few outputs say little about a large input, such as whether all of it was read. */
static bool is_reduction(const struct job *job) {
    enum { RATIO = 64 };
    size_t inputs = 0, outputs = 0;
    for (size_t i = 0; i < job->buffers.count; i++) {
        const struct buffer *buffer = &job_input(job, SECOND_INPUT).buffers[i];
        inputs += init_is_harder(buffer->init.kind) ? buffer->count : 0;
        outputs += role_is_checked(buffer->role) ? buffer->count : 0;
    }
    return inputs / RATIO >= outputs;
}

/* Adds the third input. It is like the first, so it is as much work. Its few large values catch a
 * kernel that looks at only some values to choose a shortcut. */
static bool add_third(const struct preparation *preparation, const struct drawn *first,
                      struct case_inputs *inputs) {
    bool is_asked_for = inputs_include(preparation, NEED_UNSEEN_INPUT), is_added = false;
    uint64_t seed = hash_number(sources_seed(preparation->supervisor), UNSEEN_SAMPLES);
    struct draw spiked = draw_of(preparation, inputs->draws[SECOND_INPUT].kind, seed);
    spiked.is_spiked = true;
    if (input_is_harder(inputs->job, SECOND_INPUT) && (is_asked_for || is_reduction(inputs->job)) &&
        !add_drawn(preparation, spiked, first, inputs, &is_added))
        return false;
    return is_added || !is_asked_for || inputs->result.status != STATUS_OK ||
           add_drawn(preparation, draw_of(preparation, INPUT_REDRAWN, seed), first, inputs,
                     &is_added);
}

/* A device forgets between cases, so there all cases share these. Host code gets its own. */
static bool add_unseen(const struct preparation *preparation, const struct drawn *first,
                       struct case_inputs *inputs) {
    uint64_t seed = job_runs_host_code(inputs->job)
                        ? hash_number(need_key(preparation, NEED_UNSEEN_INPUTS), (uint64_t)getpid())
                        : sources_seed(preparation->supervisor);
    bool ok = true, is_added;
    for (size_t i = 0; ok && i < UNSEEN_SAMPLES; i++)
        ok = add_drawn(preparation, draw_of(preparation, INPUT_REDRAWN, hash_number(seed, i)),
                       first, inputs, &is_added);
    return ok;
}

bool inputs_prepare(const struct preparation *preparation, struct case_inputs *inputs) {
    struct drawn first, other;
    if (!references_run(preparation, draw_of(preparation, INPUT_FIRST, 0), 0, &first))
        return false;
    *inputs = (struct case_inputs){first.result, first.jobs.of[SCOPE_CASE],
                                   first.jobs.of[SCOPE_REFERENCE], .draws = {first.draw}};
    size_t others = case_other_value_count(preparation->supervisor, preparation->row);
    for (size_t i = 0; i < others && inputs->result.status == STATUS_OK; i++) {
        if (!references_check_other_values(preparation, i, &other))
            return false;
        inputs->result = other.result;
        inputs->draws[FIRST_INPUT] = other.result.status == STATUS_OK ? first.draw : other.draw;
    }
    if (inputs->result.status != STATUS_OK)
        return true;
    inputs->job->sampling.is_on_unseen_inputs = row_remembers_inputs(row_of(preparation));
    if (!add_second(preparation, &first, inputs))
        return false;
    if (inputs->result.status != STATUS_OK)
        return true;
    if (job_runs_host_code(inputs->job) && input_differs(inputs->job, SECOND_INPUT))
        add_timed_only(preparation->arena, inputs);
    return inputs_include(preparation, NEED_UNSEEN_INPUTS) ? add_unseen(preparation, &first, inputs)
                                                           : add_third(preparation, &first, inputs);
}

void inputs_discard(const struct case_inputs *inputs) {
    const struct job *job = inputs->job;
    size_t count = job_input_count(job);
    if (!job_runs_host_code(job) || count <= UNSEEN_SAMPLES)
        return;
    for (size_t input = count - UNSEEN_SAMPLES; input < count; input++)
        for (size_t i = 0; i < job->buffers.count; i++) {
            const char *path = job_input(job, input).buffers[i].expected.path;
            if (path && !string_equal(path, job->buffers.items[i].expected.path))
                unlink(path);
        }
}
