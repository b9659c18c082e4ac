#include "supervisor/replay_hosted.h"

#include "supervisor/child.h"
#include "supervisor/signals.h"

static bool ask(struct child *child, const struct request *request, struct failure *failure) {
    child_send(child, request);
    while (child->is_busy && !signal_caught())
        children_poll(&child, 1, 1);
    fputs(text_string(&child->output), stderr);
    const struct measurement *measurement = &child->reply.measurement;
    return status_has_times(measurement->status) ||
           failure_set(failure, measurement->status, "%s", measurement->reason);
}

/* Sends each of the requests to one new worker. */
static bool ask_new(struct interpreter *interpreter, const struct request *requests, size_t count,
                    struct failure *failure) {
    struct error error;
    if (interpreter && !interpreter_start(interpreter, failure))
        return false;
    struct child *child = child_new(child_default_command(), interpreter, &error);
    bool ok = child || failure_from(failure, STATUS_PENDING, &error);
    for (size_t i = 0; ok && i < count; i++)
        ok = ask(child, &requests[i], failure);
    child_free(child);
    return ok;
}

bool replay_in_interpreter(const struct replay *replay, struct job *job, struct failure *failure) {
    struct interpreters interpreters = {0};
    struct request request = {REQUEST_COMPILE, .scratch = replay->scratch,
                              .compile_timeout_s = REPLAY_DEADLINE_S, .timer = TIMER_HOST,
                              .is_replay = true};
    const struct job *const jobs[] = {job, job->check};
    bool ok = device_admits(job->device, job, failure);
    for (size_t i = 0; i < COUNT_OF(jobs) && jobs[i]; i++)
        EACH(entry, jobs[i]->programs) {
            request.device = *entry->device;
            request.program = *entry->program;
            ok = ok &&
                 ask_new(interpreter_for_program(&interpreters, replay->scratch, entry->program),
                         &request, 1, failure);
        }
    request_set_devices(&request, job, &interpreters.arena);
    request.job = *job;
    request.job.sampling = (struct sampling){replay->launches, .cache = CACHE_WARM,
                                             .timer = TIMER_HOST, .timeout_s = REPLAY_DEADLINE_S};
    struct request requests[] = {request, request};
    requests[0].kind = REQUEST_OPEN;
    requests[1].kind = REQUEST_RUN;
    ok = ok && ask_new(interpreter_for_job(&interpreters, replay->scratch, job), requests,
                       COUNT_OF(requests), failure);
    interpreters_release(&interpreters);
    return ok;
}
