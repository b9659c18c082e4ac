#include "supervisor/sanitize.h"

#include <string.h>

#include "backend/api/sanitizer.h"
#include "backend/registry.h"
#include "base/units.h"
#include "host/cpu.h"
#include "supervisor/measure.h"
#include "supervisor/references.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

enum { SLOWDOWN = 4 }; /* a launch under a tool may take this many times its `timeout` */
static const double FINISHING_S = 20; /* for a tool to print the last of its report */

struct sanitizer_run {
    struct supervisor *supervisor;
    const struct sanitizer *tool;
    struct job job; /* with the programs that were built for the tool */
    struct sanitizer_setup setup;
    struct device_info device;
    struct child *worker;
    struct text output; /* of the worker and its tool, but not of a compiler */
    struct arena *arena;
};

/* Sends a request and waits. Fails if the request fails or a signal arrives. */
static bool ask(struct sanitizer_run *session, struct child *child, const struct request *request,
                struct failure *failure) {
    if (child == session->worker && child->kind != REQUEST_COMPILE)
        text_add(&session->output, text_string(&child->output));
    if (!supervisor_ask(session->supervisor, child, request))
        return failure_set(failure, STATUS_PENDING, "interrupted");
    const struct measurement *measurement = &child->reply.measurement;
    return measurement->status == STATUS_OK ||
           failure_set(failure, measurement->status, "%s", measurement->reason);
}

static bool has_room(const struct sanitizer_run *session, struct failure *failure) {
    double bytes = 0;
    EACH(buffer, session->job.buffers)
        bytes += session->tool->host_bytes_each * (double)buffer_bytes(buffer);
    return bytes <= host_free_bytes() ||
           failure_set(failure, STATUS_INVALID, "it would need %s of memory",
                       units_bytes(bytes).text);
}

static bool find_simulator(struct sanitizer_run *session, struct failure *failure) {
    struct request request = supervisor_request(session->supervisor, REQUEST_PROBE);
    request.device.backend = session->job.backend;
    if (!ask(session, session->worker, &request, failure))
        return false;
    struct device_info *device = &session->device;
    *device = session->worker->reply.devices.items[0];
    device->name = device->target = session->tool->name;
    device->driver = arena_string(session->arena, device->driver);
    device->uuid = NULL;
    return true;
}

static bool compile(struct sanitizer_run *session, struct child *compiler,
                    struct failure *failure) {
    struct job *job = &session->job, original = *job;
    job->programs = (__typeof__(job->programs)){0};
    LIST_ADD_ALL(session->arena, job->programs, original.programs);
    EACH(entry, job->programs) {
        if (entry->program->backend != job->backend ||
            languages[entry->program->language]->is_interpreted) /* it takes no flags */
            continue;
        struct request request = supervisor_request(session->supervisor, REQUEST_COMPILE);
        request.device = session->device;
        request.program = program_with_flags(entry->program, session->setup.flags, session->arena);
        entry->key = program_key(&request.program);
        if (!ask(session, compiler, &request, failure))
            return false;
        session->supervisor->has_filled_cache |= !compiler->reply.was_cached;
    }
    return true;
}

/* For a real device the compiler runs outside the tool, which would otherwise check it too. */
static bool build(struct sanitizer_run *session, struct failure *failure) {
    if (session->tool->is_simulator)
        return find_simulator(session, failure) && compile(session, session->worker, failure);
    struct error error;
    struct child *compiler =
        supervisor_spawn(session->supervisor, session->job.backend, NULL, true, &error);
    bool ok = compiler ? compile(session, compiler, failure)
                       : failure_set(failure, STATUS_PENDING, "%s", error.message);
    child_free(compiler);
    return ok;
}

/* Uses the host's timer, since other timers may use tracing, which does not work under a sanitizer.
 */
static bool launch(struct sanitizer_run *session, struct failure *failure) {
    struct request request = supervisor_request(session->supervisor, REQUEST_OPEN);
    request_set_devices(&request, &session->job, session->arena);
    request.device = session->device;
    EACH(other, request.others)
        *other = session->tool->is_simulator ? session->device : *other;
    request.device.is_sanitized = true;
    request.timer = TIMER_HOST;
    if (!ask(session, session->worker, &request, failure))
        return false;
    request = supervisor_request(session->supervisor, REQUEST_RUN);
    request.job = session->job;
    request.job.sampling.timer = TIMER_HOST;
    request.job.sampling.timeout_s *= SLOWDOWN;
    /* NEED_SENSITIVITY is a matter of rounding, and the case has been judged on it already. */
    if (ask(session, session->worker, &request, failure) ||
        session->worker->reply.measurement.need == NEED_SENSITIVITY)
        return true;
    if (failure->status == STATUS_TIMEOUT)
        failure_set(failure, STATUS_TIMEOUT, "it took more than %s, which is %d times the timeout",
                    units_time(request.job.sampling.timeout_s * 1e6).text, SLOWDOWN);
    return false;
}

/* A tool that refuses the device says why in a line such as "Error: Device not supported". */
static void quote_error(const char *output, struct failure *failure) {
    static const char mark[] = "Error: ";
    const char *line = strstr(output, mark);
    if (!line)
        return;
    line += strlen(mark);
    size_t length = strcspn(line, "\n");
    failure_set(failure, failure->status, "%.*s",
                (int)(length - (length && line[length - 1] == '.')), line);
}

/* Whether the tool has watched the whole case. It may have found a fault either way. */
static bool watch(struct sanitizer_run *session, const char **output, struct failure *failure) {
    const struct sanitizer *tool = session->tool;
    struct error error;
    if (job_has_python(&session->job))
        return failure_set(failure, STATUS_SKIPPED, "they run Python");
    if (session->job.check && job_has_python(session->job.check))
        session->job.check = NULL; /* the case has passed it already */
    if (!tool->set_up(&session->job, &session->device, session->arena, &session->setup, failure) ||
        !has_room(session, failure))
        return false;
    struct process_setup command = session->supervisor->discovery->commands[session->job.backend];
    session->worker = child_new(child_command_with(command, session->setup.command,
                                                   session->setup.environment, session->arena),
                                NULL, &error);
    if (!session->worker)
        return failure_set(failure, STATUS_PENDING, "%s", error.message);
    bool ok = build(session, failure) && launch(session, failure);
    child_finish(session->worker, FINISHING_S);
    text_add(&session->output, text_string(&session->worker->output));
    *output = text_finish(&session->output, session->arena);
    child_free(session->worker);
    ok = ok && (!tool->summary || strstr(*output, tool->summary) ||
                failure_set(failure, STATUS_CRASHED, "it did not report that all was well"));
    if (!ok)
        quote_error(*output, failure);
    return ok;
}

static bool record_finding(struct supervisor *supervisor, uint64_t id, const char *reason,
                           const char *output, struct error *error) {
    struct measurement finding = measurement_new(STATUS_WRONG, reason);
    supervisor->progress.failed++;
    return case_write_log(supervisor, id, "under a sanitizer", &finding, output, error) &&
           journal_add_measurement(supervisor->journal, id, 0, &finding, error);
}

static bool sanitize_case(const struct preparation *preparation) {
    struct supervisor *supervisor = preparation->supervisor;
    struct arena *arena = preparation->arena;
    uint64_t id = supervisor->journal->results->rows.items[preparation->row].summary.id;
    struct drawn first;
    if (!references_run(preparation, (struct draw){0}, 0, &first))
        return false;
    if (first.result.status != STATUS_OK)
        return error_set(preparation->error, "case %s ran before, and cannot run here: %s",
                         case_name(id).text, first.result.reason);
    const struct job *job = first.jobs.of[SCOPE_CASE];
    string_list notes = {0};
    if (!backends[job->backend]->sanitizers[0])
        strings_format(arena, &notes, "Some cases could not be checked: %s has no sanitizer.",
                       backends[job->backend]->name);
    for (const struct sanitizer *const *tool = backends[job->backend]->sanitizers; *tool; tool++) {
        if ((*tool)->needs_threads && !LIST_ANY(each, job->operations, each->launch.threads > 1))
            continue;
        struct sanitizer_run session = {supervisor, *tool, *job, .device = *job->device,
                                        .arena = arena};
        struct failure failure = {0};
        const char *output = "";
        bool has_watched = watch(&session, &output, &failure);
        if (signal_caught())
            return true;
        const char *finding = (*tool)->read_finding(job, output, arena);
        if (finding)
            return record_finding(supervisor, id,
                                  arena_format(arena, "%s, found by %s", finding, (*tool)->name),
                                  output, preparation->error);
        if ((*tool)->doubt && strstr(output, (*tool)->doubtful_report))
            has_watched = failure_set(&failure, STATUS_SKIPPED, "%s", (*tool)->doubt);
        if (!has_watched)
            strings_format(arena, &notes, "Some cases could not be checked by %s: %s.",
                           (*tool)->name, failure.reason);
    }
    return journal_add_sanitized(supervisor->journal, id, notes, preparation->error);
}

bool sanitize_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    supervisor_dismiss_probes(supervisor);
    supervisor_reap(supervisor);
    progress_begin_batch(supervisor, batch);
    bool ok = true;
    for (size_t i = 0; ok && i < batch->rows.count && !signal_caught(); i++) {
        struct arena arena = {0};
        ok = sanitize_case(&(struct preparation){supervisor, batch->rows.items[i], batch->restart,
                                                 NULL, &arena, error});
        supervisor->progress.done++;
        arena_release(&arena);
    }
    return ok;
}
