#include "supervisor/measure.h"

#include <math.h>

#include "backend/api/builtin_programs.h"
#include "backend/api/device.h"
#include "backend/registry.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "experiment/reference_variant.h"
#include "job/job.h"
#include "supervisor/compile_queue.h"
#include "supervisor/consistency.h"
#include "supervisor/inputs.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

bool case_write_log(const struct supervisor *supervisor, uint64_t id, const char *occasion,
                    const struct measurement *measurement, const char *output,
                    struct error *error) {
    struct arena arena = {0};
    struct text log = {0};
    text_format(&log, "%s %s: %s\n", status_names[measurement->status], occasion,
                measurement->reason);
    text_format(&log,
                "\nTo run it again in one process, as under a debugger or a sanitizer:\n  ksweep "
                "replay %s %s\n",
                shell_word(&arena, path_tidy(&arena, supervisor->folder)), row_name(id).text);
    if (output && *output)
        text_format(&log, "\n%s", output);
    bool ok =
        file_write(arena_format(&arena, "%s/logs/%s.log", supervisor->folder, row_name(id).text),
                   log.bytes, log.length, error);
    text_release(&log);
    arena_release(&arena);
    return ok;
}

/* A wrong result fails a case whenever it comes. Any other trouble may be the profiler's. */
static bool record_readings(struct supervisor *supervisor, const struct row *row,
                            struct measurement readings, struct error *error) {
    if (!status_has_times(readings.status))
        LIST_ADD(&supervisor->arena, readings.notes,
                 arena_format(&supervisor->arena, "Some cases could not be observed: %s.",
                              readings.reason));
    return journal_add_observation(supervisor->journal, row->summary.id, &readings, error);
}

static bool record(struct batch_run *run, size_t index, const struct measurement *measurement,
                   const char *output, struct error *error) {
    struct supervisor *supervisor = run->supervisor;
    struct progress *progress = &supervisor->progress;
    const struct row *row = &supervisor->journal->results->rows.items[index];
    uint64_t id = row->summary.id;
    bool failed = status_is_failure(measurement->status);
    progress->done++;
    if (run->batch->observes && measurement->status != STATUS_WRONG &&
        measurement->status != STATUS_PENDING)
        return record_readings(supervisor, row, *measurement, error);
    progress->failed += failed;
    progress->measured += status_has_times(measurement->status);
    progress->remaining -= progress->remaining > 0;
    EACH(note, measurement->notes)
        if (!journal_add_note_once(supervisor->journal, hash_string(0, *note), *note, error))
            return false;
    char occasion[32];
    snprintf(occasion, sizeof occasion, "in restart %u", run->batch->restart);
    /* The log first, so that no failure in the journal lacks one. */
    return consistency_check_measurement(supervisor, row, measurement, error) &&
           (!failed || case_write_log(supervisor, id, occasion, measurement, output, error)) &&
           journal_add_measurement(supervisor->journal, id, run->batch->restart, measurement,
                                   error);
}

/* Everything that can overlap the last worker's exit and the spacing does. */
static bool wait_until_quiet(struct batch_run *run, struct request request) {
    struct supervisor *supervisor = run->supervisor;
    request.kind = REQUEST_STAGE;
    if (!supervisor_ask(supervisor, supervisor->worker, &request))
        return false;
    for (struct child **prestarted = supervisor->prestarted;
         prestarted < supervisor->prestarted + BACKEND_COUNT; prestarted++)
        if (*prestarted && !supervisor_wait(supervisor, *prestarted, WAIT_DEVICE))
            return false;
    supervisor_dismiss_probes(supervisor);
    supervisor_reap(supervisor);
    run->is_quiet = true;
    if (run->has_started || run->batch->observes)
        return true;
    int64_t *next_start_ns = &supervisor->next_start_ns[request.job.backend];
    int64_t since_ns = clock_ns();
    while (clock_ns() < *next_start_ns && !signal_caught())
        children_poll(NULL, 0, -clock_ms_since(*next_start_ns) / 1e3);
    profile_add(&supervisor->profile, WAIT_SPACING, since_ns);
    *next_start_ns = clock_ns_after(supervisor->spacing_s);
    if (!supervisor->progress.measuring_since_ns)
        supervisor->progress.measuring_since_ns = clock_ns();
    return run->has_started = !signal_caught();
}

/* Why the ceiling of the device's tensor cores cannot be measured for this type, or NULL. */
static const char *tensor_ceiling_obstacle(struct supervisor *supervisor,
                                           const struct device_info *device, enum dtype type) {
    if (!device_has_tensor_cores(device, type))
        return device->tensor_types
                   ? "they do not multiply this type, which is that of the first input"
                   : "the device has none that ksweep can use";
    struct program program =
        tensor_ceiling_program(&supervisor->arena, backends[device->backend], device, type);
    const struct prerequisite *compiled = prerequisite_find(supervisor, program_key(&program));
    return compiled->status == STATUS_OK ? NULL : compiled->reason;
}

/* Uses `supervisor->worker`. Ceilings that cannot be measured become a note. */
static bool measure_ceilings(struct supervisor *supervisor, const struct row *row,
                             const struct device_info *device, struct error *error) {
    struct arena *arena = &supervisor->arena;
    struct program program = ceiling_program(arena, backends[device->backend], device);
    const struct prerequisite *compiled = prerequisite_find(supervisor, program_key(&program));
    if (compiled->status == STATUS_PENDING && !compiled->reason)
        return true; /* the ceilings were not needed when this batch was compiled */
    struct measurement found = measurement_new(compiled->status, compiled->reason);
    struct arithmetic arithmetic = row->summary.arithmetic;
    const char *obstacle =
        arithmetic.is_tensor ? tensor_ceiling_obstacle(supervisor, device, arithmetic.type) : NULL;
    if (found.status == STATUS_OK) {
        struct request request = supervisor_request(supervisor, REQUEST_CEILINGS);
        request.arithmetic = obstacle ? (struct arithmetic){0} : arithmetic;
        struct value threads = results_parameter(supervisor->journal->results, row, "threads");
        request.threads = threads.kind == VALUE_INTEGER ? (size_t)threads.integer : 1;
        if (!supervisor_ask(supervisor, supervisor->worker, &request))
            return true;
        found = supervisor->worker->reply.measurement;
    }
    if (found.status == STATUS_PENDING && found.reason)
        return error_set(error, "cannot measure the ceilings: %s", found.reason);
    if (found.status != STATUS_OK)
        LIST_ADD(arena, found.notes,
                 arena_format(arena, "On %s, the ceilings are unknown: %s.",
                              backends[device->backend]->name, found.reason));
    else if (obstacle)
        LIST_ADD(arena, found.notes,
                 arena_format(arena, "On %s, the tensor cores' ceiling for %s is unknown: %s.",
                              backends[device->backend]->name, dtypes[arithmetic.type].name,
                              obstacle));
    return journal_add_ceilings(supervisor->journal, row->summary.id, &found, error);
}

/* Whether the GPU does all of the work and also takes the time, so that a busy host changes
 * nothing. */
static bool ignores_host(const struct job *job) {
    return !job_is_sequence(job) && job->sampling.timer != TIMER_HOST &&
           !LIST_ANY(buffer, job->buffers, placement_is_on_host(buffer->placement));
}

/* Host code in a worker that cannot copy itself could leave anything behind for the next case. */
static bool needs_own_worker(const struct supervisor *supervisor, const struct job *job) {
    return supervisor->plan->experiment->measuring.isolate_cases ||
           (job_has_calls(job) && !backends[job->backend]->survives_fork);
}

/* Has the worker build the launches of the present row and of many after it. If that ends the
 * worker, the case that is to blame will do so again. */
static bool build_ahead(struct batch_run *run, struct error *error) {
    enum { ROWS = 256, LEAST_LAUNCHES = 8 };
    struct supervisor *supervisor = run->supervisor;
    struct arena arena = {0};
    struct request request = supervisor_request(supervisor, REQUEST_PREPARE);
    struct job *all = &request.job;
    bool ok = true;
    size_t end =
        run->done + ROWS < run->batch->rows.count ? run->done + ROWS : run->batch->rows.count;
    for (run->built = run->done - 1; ok && run->built < end; run->built++) {
        size_t row = run->batch->rows.items[run->built];
        struct case_jobs jobs;
        ok = batch_jobs(supervisor, run->batch, row, &arena, &jobs, error);
        if (!ok || !case_is_ready(supervisor, row, &jobs, CASE_STAGE_SETUP, &arena,
                                  &(struct prerequisite){0}))
            continue;
        EACH(operation, jobs.of[SCOPE_CASE]->operations) {
            if (operation->kind != OPERATION_KERNEL || all->operations.count >= 4 * (size_t)ROWS)
                continue;
            LIST_ADD(
                &arena, all->operations,
                (struct operation){.program = all->programs.count, .launch = operation->launch});
            LIST_ADD(&arena, all->programs,
                     jobs.of[SCOPE_CASE]->programs.items[operation->program]);
        }
    }
    if (ok && all->operations.count >= LEAST_LAUNCHES)
        supervisor_ask_for(supervisor, supervisor->worker, &request, WAIT_COMPILERS);
    arena_release(&arena);
    return ok;
}

/* Without caches each build is timed alone. */
static bool builds_ahead(const struct batch_run *run, const struct job *job) {
    return run->built < run->done && backends[job->backend]->driver->build_ahead &&
           job->device->traits.has_own_cores && job->uses_caches;
}

/* Leaves the reply with the supervisor's worker, unless a signal came. */
static bool run_job(struct batch_run *run, const struct row *row, const struct job *job,
                    struct error *error) {
    struct supervisor *supervisor = run->supervisor;
    if ((supervisor->worker_is_used &&
         (supervisor->must_change_worker || needs_own_worker(supervisor, job))) ||
        (supervisor->worker && !supervisor_worker_suits(supervisor, supervisor->worker, job)))
        supervisor_dismiss_worker(supervisor);
    if (!supervisor->worker && !supervisor_open_for(supervisor, job, error))
        return false;
    struct child *worker = supervisor->worker;
    if (builds_ahead(run, job)) {
        if (!build_ahead(run, error))
            return false;
        if (worker->is_spent)
            supervisor_dismiss_worker(supervisor);
        return run_job(run, row, job, error);
    }
    struct request request = supervisor_request(supervisor, REQUEST_RUN);
    request.job = *job;
    request.restart = run->batch->restart;
    if (!(supervisor->worker_is_used && run->is_quiet) && !wait_until_quiet(run, request))
        return true;
    if (!worker->is_spent && ceilings_are_due(supervisor->journal->results, row)) {
        if (!measure_ceilings(supervisor, row, job->device, error))
            return false;
        if (worker->is_spent) { /* the ceilings ended the worker; the case is not at fault */
            supervisor_dismiss_worker(supervisor);
            return run_job(run, row, job, error);
        }
    }
    if (supervisor->search)
        request.job.sampling.hopeless_us =
            search_hopeless_us(supervisor->search, supervisor->journal->results, row);
    if (!ignores_host(job))
        compile_pool_pause(supervisor);
    int64_t start = clock_ns();
    if (!signal_caught() && supervisor_ask(supervisor, worker, &request) && supervisor->search)
        worker->reply.measurement.metrics[METRIC_ELAPSED_MS] = clock_ms_since(start);
    compile_pool_resume(supervisor);
    supervisor->worker_is_used = true;
    supervisor->must_change_worker = worker->is_spent || needs_own_worker(supervisor, job);
    return true;
}

static void make_observing(const struct supervisor *supervisor, struct job *job) {
    job->observed = supervisor->journal->results->observed;
    job->sampling.timer = TIMER_HOST; /* the others may trace, which profiling cannot abide */
    job->other_inputs.count = 0;
}

bool batch_jobs(struct supervisor *supervisor, const struct batch *batch, size_t row,
                struct arena *arena, struct case_jobs *jobs, struct error *error) {
    if (!plan_jobs(supervisor->plan, row, (struct draw){0}, supervisor->batch_folders, arena, jobs,
                   error))
        return false;
    if (jobs->of[SCOPE_CASE] && batch->observes)
        make_observing(supervisor, jobs->of[SCOPE_CASE]);
    return true;
}

static bool is_same_function(const struct job *a, const struct job *b) {
    if (!b || a->programs.count != 1 || b->programs.count != 1)
        return false;
    struct program first = *a->programs.items[0].program, second = *b->programs.items[0].program;
    first =
        (struct program){.source = first.source, .kernel = first.kernel, .defines = first.defines};
    second = (struct program){
        .source = second.source, .kernel = second.kernel, .defines = second.defines};
    return program_key(&first) == program_key(&second);
}

static bool note_self_reference(const struct preparation *preparation,
                                const struct case_inputs *inputs) {
    const struct supervisor *supervisor = preparation->supervisor;
    const struct row *row = &supervisor->journal->results->rows.items[preparation->row];
    if (preparation->restart > 1 || !is_same_function(inputs->job, inputs->reference) ||
        reference_variant_is(supervisor->plan->experiment,
                             row->summary.parameters[PARAMETER_VARIANT]))
        return true;
    const struct program *program = inputs->job->programs.items[0].program;
    const char *note = arena_format(
        preparation->arena,
        "%s in %s was checked only against itself: its reference is the same function.",
        program->kernel, program->source);
    return journal_add_note_once(preparation->supervisor->journal, hash_string(0, note), note,
                                 preparation->error);
}

static bool note_hidden_races(const struct preparation *preparation, const struct job *job,
                              const struct measurement *measurement) {
    static const char note[] =
        "A CPU runs the items of a work-group one after another, so it cannot show "
        "races within a group. 'sanitize: best' looks for them.";
    return job->device->traits.has_parallel_threads ||
           preparation->supervisor->plan->experiment->measuring.sanitizing ||
           !(measurement->metrics[METRIC_SHARED_BYTES] > 0) ||
           journal_add_note_once(preparation->supervisor->journal, hash_string(0, note), note,
                                 preparation->error);
}

static bool note_repeated_device(const struct preparation *preparation, const struct job *job) {
    for (size_t i = 1; i < job->device_count; i++) {
        device_group earlier = {job->group.items, i, 0};
        if (!LIST_ANY(each, earlier, *each == job->group.items[i]))
            continue;
        const char *note = arena_format(
            preparation->arena,
            "On %s, --device names one device more than once, so the times of cases with several "
            "'devices' do not show what separate devices would gain.",
            backends[job->backend]->name);
        return journal_add_note_once(preparation->supervisor->journal, hash_string(0, note), note,
                                     preparation->error);
    }
    return true;
}

static void record_draw(struct measurement *measurement, struct draw draw) {
    if (!status_is_failure(measurement->status))
        return;
    measurement->metrics[METRIC_INPUT_KIND] = draw.kind ? (double)draw.kind : NAN;
    measurement->metrics[METRIC_INPUT_SEED] = draw.kind ? (double)draw.seed : NAN;
    measurement->metrics[METRIC_INPUT_SPIKED] = draw.is_spiked ? 1 : NAN;
    measurement->metrics[METRIC_SENSITIVITY] = draw.with_sensitivity ? 1 : NAN;
    measurement->metrics[METRIC_OTHER_VALUES] = draw.other_values ? (double)draw.other_values : NAN;
}

static bool record_reply(struct batch_run *run, const struct preparation *preparation,
                         const struct case_inputs *inputs) {
    struct supervisor *supervisor = run->supervisor;
    struct child *worker = supervisor->worker;
    struct measurement *measurement = &worker->reply.measurement;
    size_t input = worker->heartbeat->input < job_input_count(inputs->job)
                       ? worker->heartbeat->input
                       : FIRST_INPUT;
    if (worker->is_reaped) { /* a dead worker cannot name its input, so add it here */
        struct failure failure;
        failure_record(&failure, measurement->status, "%s", measurement->reason);
        input_explain(inputs->job, input, true, &failure);
        measurement->status = failure.status;
        measurement->reason = arena_string(preparation->arena, failure.reason);
    }
    measurement->metrics[METRIC_COMPILE_MS] += compile_spent_ms(supervisor, inputs->job);
    record_draw(measurement, inputs->draws[input]);
    inputs_discard(inputs);
    return (!status_has_times(measurement->status) ||
            (note_self_reference(preparation, inputs) &&
             note_repeated_device(preparation, inputs->job) &&
             note_hidden_races(preparation, inputs->job, measurement))) &&
           record(run, preparation->row, measurement, text_string(&worker->output),
                  preparation->error);
}

/* The schedule offers the case again, and the next batch runs its setups and references first. */
static bool defer(struct supervisor *supervisor) {
    hash_index_release(&supervisor->prepared);
    return true;
}

/* The others go on, so that one program that exhausts the memory does not hold up the sweep. */
static bool leave_to_resume(const struct preparation *preparation, const char *reason) {
    struct supervisor *supervisor = preparation->supervisor;
    struct row *row = &supervisor->journal->results->rows.items[preparation->row];
    row->is_postponed = true;
    supervisor->progress.done++;
    if (!supervisor->postponement)
        supervisor->postponement = arena_format(&supervisor->arena, "case %s is left pending: %s",
                                                case_name(row->summary.id).text, reason);
    return true;
}

/* One slow launch on an unseen input is more often noise than a kernel that remembers. Each attempt
 * starts from fresh code, to which the inputs are unseen again. Noise hits short kernels hardest.
 */
static bool may_try_again(unsigned attempts, int64_t since_ns) {
    enum { MIN_ATTEMPTS = 3, MAX_ATTEMPTS = 12, ENOUGH_MS = 1000 };
    return attempts < (clock_ms_since(since_ns) < ENOUGH_MS ? MAX_ATTEMPTS : MIN_ATTEMPTS);
}

static bool measure_case(struct batch_run *run, const struct preparation *preparation,
                         unsigned attempt, int64_t since_ns) {
    struct supervisor *supervisor = run->supervisor;
    const struct row *row = &supervisor->journal->results->rows.items[preparation->row];
    struct case_inputs inputs;
    if (!inputs_prepare(preparation, &inputs))
        return false;
    if (inputs.result.status == STATUS_PENDING)
        return inputs.result.reason ? leave_to_resume(preparation, inputs.result.reason)
                                    : defer(supervisor);
    if (inputs.result.status != STATUS_OK) {
        struct measurement none = measurement_new(inputs.result.status, inputs.result.reason);
        record_draw(&none, inputs.draws[FIRST_INPUT]);
        return record(run, preparation->row, &none, inputs.result.log, preparation->error);
    }
    if (run->batch->observes)
        make_observing(supervisor, inputs.job);
    if (!run_job(run, row, inputs.job, preparation->error))
        return false;
    if (signal_caught())
        return true;
    enum need need = supervisor->worker->reply.measurement.need;
    if (!need || inputs_include(preparation, need) ||
        (need == NEED_SENSITIVITY && !inputs.reference))
        return record_reply(run, preparation, &inputs);
    if (need != NEED_SENSITIVITY && may_try_again(attempt, since_ns))
        return measure_case(run, preparation, attempt + 1, since_ns);
    inputs_grant(preparation, need);
    return defer(supervisor);
}

bool measure_rows(struct batch_run *run, size_t end, struct error *error) {
    struct supervisor *supervisor = run->supervisor;
    const struct batch *batch = run->batch;
    progress_begin_batch(supervisor, batch);
    supervisor->progress.done = run->done;
    run->is_quiet = false;
    bool ok = true;
    while (ok && run->done < end && !signal_caught()) {
        size_t i = run->done++;
        struct arena arena = {0};
        ok = measure_case(run,
                          &(struct preparation){supervisor, batch->rows.items[i], batch->restart,
                                                NULL, &arena, error},
                          1, clock_ns());
        arena_release(&arena);
        if (supervisor->search)
            search_note_screening(supervisor->search,
                                  &supervisor->journal->results->rows.items[batch->rows.items[i]]);
        if (supervisor_is_out_of_time(supervisor))
            run->done = batch->rows.count;
    }
    return ok;
}
