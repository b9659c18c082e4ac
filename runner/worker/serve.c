#include "worker/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/api/monitor.h"
#include "base/version.h"
#include "worker/compile/compile.h"
#include "worker/device/builtin_kernels.h"
#include "worker/device/context.h"
#include "worker/faults.h"
#include "worker/measure/ceilings.h"
#include "worker/measure/measure.h"
#include "worker/measure/observe.h"
#include "worker/reference/save_outputs.h"
#include "worker/replay.h"
#include "worker/verify/check.h"
#include "worker/verify/check_function.h"

struct worker {
    struct heartbeat *heartbeat;
    struct compile_state compile;
    struct device_context context;
    bool is_copy; /* this is a forked copy, which answers one request and ends */
};

/* Does what a job needs before its first launch, so that this can overlap a wait. */
static bool stage_job(struct device_context *context, const struct request *request,
                      struct failure *failure) {
    return (request->job.output_prefix || request->is_replay || context->info.is_sanitized ||
            builtin_load(context, failure)) &&
           context_stage(context, &request->job, failure);
}

static bool run_execution(struct execution *exec, const struct request *request,
                          struct failure *failure) {
    const struct job *job = exec->job;
    if (job->output_prefix)
        return save_outputs(exec, failure);
    if (request->is_replay)
        return replay_launches(exec, job->sampling.repetitions, true, failure);
    if (exec->context->info.is_sanitized) /* a tool is slow, and sees all in one launch */
        return execution_launch(exec, CACHE_WARM, 0, failure) && check_launch(exec, true, failure);
    if (job->observed.count)
        return observe_job(exec, failure);
    if (!job->sampling.repetitions)
        return check_first_launches(exec, failure) && check_inputs_and_guards(exec, failure);
    return measure_job(exec, request->restart, failure);
}

static bool run_job(struct device_context *context, const struct request *request,
                    struct arena *arena, struct measurement *measurement, struct failure *failure) {
    const struct job *job = &request->job;
    struct execution exec = {context, job, arena, measurement, .launches = 0};
    bool needs_host_timer = job_has_host_work(job) && !backends[job->backend]->times_host_work;
    enum timer timer = job->output_prefix || needs_host_timer ? TIMER_HOST : job->sampling.timer;
    bool has_timer =
        context->driver->start_timing(context_device(context), timer, &exec.timer_info, failure);
    bool ok = has_timer && check_function_load(&exec, failure) && execution_init(&exec, failure) &&
              run_execution(&exec, request, failure);
    if (failure->is_fatal && !ok)
        return false;
    /* A sequence that failed midway may still be at work on buffers that are about to go. */
    EACH(each, context->group)
        if (!ok && !context_wait(*each, failure))
            return false;
    execution_release(&exec);
    check_function_free(exec.check);
    context_forget_variables(context, job);
    /* The next case must not inherit an input that this one changed. */
    if (!ok && exec.launches && !exec.inputs_and_guards_ok)
        context_drop_buffers(context);
    bool lost_timer = !ok && has_timer && exec.timer_info.timer == TIMER_AUTO;
    return lost_timer ? run_job(context, request, arena, measurement, failure) : ok;
}

/* Whatever ended the copy ends the worker too, so that the supervisor sees one kind of death. */
static _Noreturn void end_as(int status) {
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

/* If the backend allows it, a forked copy of the worker runs each job, so that no case inherits
 * another's heap, statics or threads. Sets `is_done` in the original when the copy has ended. */
static bool continue_in_copy(struct worker *worker, bool *is_done, struct failure *failure) {
    if (!backends[worker->context.info.backend]->survives_fork || worker->context.info.is_sanitized)
        return true;
    worker->heartbeat->has_replied = false;
    pid_t copy = fork();
    if (copy < 0)
        return failure_set(failure, STATUS_PENDING, "cannot start a process: %s", strerror(errno));
    worker->is_copy = copy == 0;
    if (worker->is_copy)
        return true;
    int status = 0;
    while (waitpid(copy, &status, WUNTRACED) < 0 ? errno == EINTR : WIFSTOPPED(status))
        worker->heartbeat->was_stopped |= WIFSTOPPED(status);
    if (!worker->heartbeat->has_replied)
        end_as(status);
    worker->context.is_warm = *is_done = true;
    return true;
}

/* A copy shares the original's buffers until it writes to them, and then gets new pages. So it
 * makes its own buffers if it matters where their pages are. */
static bool answer_run(struct worker *worker, const struct request *request, struct arena *arena,
                       struct reply *reply, bool *is_done, struct failure *failure) {
    bool stages_late = job_places_pages(&request->job);
    if (stages_late)
        context_drop_buffers(&worker->context);
    return (stages_late || stage_job(&worker->context, request, failure)) &&
           continue_in_copy(worker, is_done, failure) &&
           (*is_done || ((!stages_late || stage_job(&worker->context, request, failure)) &&
                         run_job(&worker->context, request, arena, &reply->measurement, failure)));
}

static bool answer(struct worker *worker, const struct request *request, struct arena *arena,
                   struct reply *reply, bool *is_done, struct failure *failure) {
    const char *setting = backends[request->device.backend]->without_streams;
    if ((request->kind == REQUEST_PROBE || request->kind == REQUEST_OPEN) && setting &&
        !request->uses_streams)
        putenv((char *)setting);
    switch (request->kind) {
    case REQUEST_PROBE:
        return backend_probe(request->device.backend, arena, &reply->devices, failure);
    case REQUEST_WATCH:
        reply->measurement.warnings =
            monitor_watch(backends[request->device.backend], &request->device).warnings;
        return true;
    case REQUEST_COMPILE: return compile_program(&worker->compile, request, arena, reply, failure);
    case REQUEST_PREBUILD:
        return compile_prebuild(&worker->compile, request, arena, reply, failure);
    case REQUEST_OPEN: return context_init(&worker->context, request, worker->heartbeat, failure);
    case REQUEST_STAGE:
        return job_places_pages(&request->job) || stage_job(&worker->context, request, failure);
    case REQUEST_PREPARE:
        context_build_ahead(&worker->context, builtin_bindings(&worker->context, arena),
                            &request->job, arena);
        return true;
    case REQUEST_CEILINGS:
        return continue_in_copy(worker, is_done, failure) &&
               (*is_done || ceiling_measure(&worker->context, request->threads, request->arithmetic,
                                            arena, &reply->measurement, failure));
    default: return answer_run(worker, request, arena, reply, is_done, failure);
    }
}

static bool serve_one(struct worker *worker, struct arena *arena, struct text *received) {
    struct serializer incoming, outgoing = {0};
    text_truncate(received, 0);
    while (!message_open(received, arena, &incoming))
        if (!message_receive(CHANNEL_DESCRIPTOR, received))
            return false;
    struct request request = {0};
    serialize_request(&incoming, &request);
    struct reply reply = {.measurement = measurement_new(STATUS_OK, NULL)};
    struct failure failure = {0};
    bool is_done = false;
    worker->heartbeat->input = FIRST_INPUT;
    if (!answer(worker, &request, arena, &reply, &is_done, &failure)) {
        reply.measurement.status = failure.status;
        reply.measurement.reason = failure.reason;
        reply.measurement.is_transient = failure.is_transient;
        reply.must_retire = failure.is_fatal || request.kind == REQUEST_OPEN;
    }
    if (is_done)
        return true;
    reply.must_retire =
        !worker->is_copy && (reply.must_retire || context_is_full(&worker->context));
    fflush(NULL); /* what a kernel printed belongs to this case */
    serialize_reply(&outgoing, &reply);
    bool ok = worker->heartbeat->has_replied = message_send(CHANNEL_DESCRIPTOR, &outgoing);
    if (worker->is_copy)
        _exit(EXIT_OK);
    serializer_release(&outgoing);
    return ok && !reply.must_retire;
}

_Noreturn void ksweep_worker_serve(void) {
    struct worker worker = {
        .heartbeat = mmap(NULL, sizeof(struct heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED,
                          HEARTBEAT_DESCRIPTOR, 0),
    };
    if (worker.heartbeat == MAP_FAILED) {
        fputs("ksweep: error: " WORKER_FLAG " is only for ksweep's own use\n", stderr);
        _exit(EXIT_BAD_INPUT);
    }
    if (worker.heartbeat->build_id != ksweep_build_id) { /* so the messages may differ too */
        fputs("ksweep: error: the worker is from another build of ksweep\n", stderr);
        _exit(EXIT_BAD_INPUT);
    }
    close(HEARTBEAT_DESCRIPTOR);
    fcntl(CHANNEL_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_NAME, "ksweep-worker");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* a sweep may crash hundreds of times */
    setvbuf(stdout, NULL, _IOLBF, 0);            /* or a crash would lose what was printed */
    faults_watch(worker.heartbeat, &worker.context);
    struct text received = {0};
    for (bool goes_on = true; goes_on;) {
        struct arena arena = {0};
        goes_on = serve_one(&worker, &arena, &received);
        arena_release(&arena);
    }
    text_release(&received);
    compile_state_release(&worker.compile);
    context_release(&worker.context);
    _exit(EXIT_OK); /* the drivers' exit handlers are slow, and have nothing to save */
}
