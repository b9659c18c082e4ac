#include "supervisor/workers.h"

#include <stdlib.h>
#include <unistd.h>

#include "backend/registry.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/shortage.h"
#include "supervisor/scratch.h"
#include "supervisor/signals.h"
#include "worker/compile/compile.h"

static bool check_folders(const struct supervisor *supervisor, bool loads_code, struct arena *arena,
                          struct error *error) {
    if (!shortage_check_folder(supervisor->batch_folders.scratch, loads_code, error))
        return error_set(error, "%s; KSWEEP_SCRATCH names another folder", error->message);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        const struct device_info *device = supervisor->batch_devices.devices[backend];
        const char *folder =
            device && !device->traits.has_own_cores && backends[backend]->code_folder
                ? backends[backend]->code_folder(arena)
                : NULL;
        if (folder && !shortage_check_folder(folder, true, error))
            return false;
    }
    return shortage_check_folder(scratch_temporary_folder(), false, error);
}

/* Turns a failure into `pending`, with the cause in its reason, if the machine is short of
 * something that the failed request needed. */
static void blame_machine(const struct supervisor *supervisor, struct child *child) {
    struct measurement *measurement = &child->reply.measurement;
    enum status status = measurement->status;
    bool may_need_room = status == STATUS_COMPILE_ERROR || status == STATUS_PENDING ||
                         (status == STATUS_CRASHED && child->heartbeat->phase != PHASE_RUNNING);
    bool loads_code = child->kind == REQUEST_RUN && status == STATUS_COMPILE_ERROR;
    struct error error;
    if ((!may_need_room && status != STATUS_SKIPPED) ||
        (shortage_check_limits(&error) &&
         (!may_need_room || check_folders(supervisor, loads_code, &child->arena, &error))))
        return;
    measurement->status = STATUS_PENDING;
    measurement->reason =
        arena_format(&child->arena, "%s (%s)", error.message, measurement->reason);
}

bool workers_begin_batch(struct supervisor *supervisor, const struct batch *batch,
                         struct error *error) {
    struct arena *arena = &supervisor->arena;
    struct job_folders *folders = &supervisor->batch_folders;
    size_t position = supervisor->plan->cases.items[batch->rows.items[0]].device_set;
    supervisor->batch_devices = plan_device_set(supervisor->plan, position);
    /* Another device may need other binaries under the same names. */
    folders->scratch = arena_format(arena, "%s/%zu", supervisor->scratch, position);
    if (!folder_create(folders->scratch, error))
        return false;
    /* Workers read the run's copy of the sources through this link. Without it, a source that is
     * saved during the run leaves its cases pending. */
    const char *experiment = path_join(arena, supervisor->folder, supervisor->run_json->path);
    folders->inputs = path_resolve(arena, path_folder(arena, experiment));
    if (folders->inputs)
        (void)!symlink(folders->inputs, path_join(arena, folders->scratch, BUILD_COPY_LINK));
    return true;
}

struct request supervisor_request(const struct supervisor *supervisor, enum request_kind kind) {
    return (struct request){kind, .scratch = supervisor->batch_folders.scratch,
                            .uses_streams = supervisor->plan->uses_streams,
                            .compile_timeout_s =
                                supervisor->plan->experiment->measuring.compile_timeout_s};
}

struct child *supervisor_spawn(struct supervisor *supervisor, enum backend_id backend,
                               struct interpreter *interpreter, bool uses_caches,
                               struct error *error) {
    string_list environment = {0};
    for (const char *const *setting = backends[backend]->without_caches; *setting && !uses_caches;
         setting++)
        LIST_ADD(&supervisor->arena, environment, *setting);
    return child_new(child_command_with(supervisor->discovery->commands[backend], (string_list){0},
                                        environment, &supervisor->arena),
                     interpreter, error);
}

bool supervisor_worker_suits(struct supervisor *supervisor, const struct child *worker,
                             const struct job *job) {
    return worker->device_count >= job->device_count &&
           worker->interpreter ==
               interpreter_for_job(&supervisor->interpreters, supervisor->scratch, job);
}

struct child *supervisor_open(struct supervisor *supervisor, const struct job *job,
                              bool uses_caches, enum timer timer, struct error *error) {
    enum backend_id backend = job->backend;
    struct interpreter *interpreter =
        interpreter_for_job(&supervisor->interpreters, supervisor->scratch, job);
    struct child **probe = supervisor->prestarted[backend]
                               ? &supervisor->prestarted[backend]
                               : &supervisor->discovery->probes[backend];
    struct child *worker = *probe;
    if (job->device->traits.takes_one_context)
        supervisor_reap(supervisor);
    /* A probe has already paid for starting the driver, and has run nothing. */
    if (worker && !interpreter && uses_caches && !worker->is_busy && !worker->is_spent)
        *probe = NULL;
    else if (!(worker = supervisor_spawn(supervisor, backend, interpreter, uses_caches, error)))
        return NULL;
    struct request request = supervisor_request(supervisor, REQUEST_OPEN);
    request_set_devices(&request, job, &supervisor->arena);
    request.timer = timer;
    child_send(worker, &request);
    return worker;
}

bool supervisor_open_for(struct supervisor *supervisor, const struct job *job,
                         struct error *error) {
    supervisor->worker =
        supervisor_open(supervisor, job, job->uses_caches, job->sampling.timer, error);
    return supervisor->worker != NULL;
}

bool supervisor_prestart(struct supervisor *supervisor, enum backend_id backend,
                         struct error *error) {
    /* Such a worker would make the GPU seem busy to the one that measures. */
    if (supervisor->prestarted[backend] || backends[backend]->start_holds_gpu)
        return true;
    struct request request = supervisor_request(supervisor, REQUEST_PROBE);
    request.device.backend = backend;
    if (!(supervisor->prestarted[backend] =
              supervisor_spawn(supervisor, backend, NULL, true, error)))
        return false;
    child_send(supervisor->prestarted[backend], &request);
    return true;
}

void supervisor_poll(struct supervisor *supervisor, struct child *worker, enum wait wait) {
    int64_t start_ns = clock_ns();
    child_list children = {0};
    LIST_ADD_ALL(NULL, children, supervisor->compile_pool.children);
    LIST_ADD(NULL, children, worker);
    progress_show(&supervisor->progress);
    struct child *done = children_poll(children.items, children.count, 0.25);
    free(children.items);
    profile_add(&supervisor->profile, wait, start_ns);
    if (done)
        blame_machine(supervisor, done);
    if (done && done != worker)
        compile_pool_take(supervisor, done);
}

bool supervisor_wait(struct supervisor *supervisor, struct child *worker, enum wait wait) {
    while (worker->is_busy && !signal_caught())
        supervisor_poll(supervisor, worker, wait);
    return !signal_caught();
}

bool supervisor_ask_for(struct supervisor *supervisor, struct child *worker,
                        const struct request *request, enum wait wait) {
    if (!supervisor_wait(supervisor, worker, WAIT_DEVICE))
        return false;
    if (worker->is_spent)
        return true;
    child_send(worker, request);
    return supervisor_wait(supervisor, worker, wait);
}

bool supervisor_ask(struct supervisor *supervisor, struct child *worker,
                    const struct request *request) {
    enum wait wait = request->kind == REQUEST_RUN        ? WAIT_MEASUREMENTS
                     : request->kind == REQUEST_STAGE    ? WAIT_BUFFERS
                     : request->kind == REQUEST_CEILINGS ? WAIT_CEILINGS
                     : request->kind == REQUEST_COMPILE  ? WAIT_COMPILERS
                                                         : WAIT_DEVICE;
    return supervisor_ask_for(supervisor, worker, request, wait);
}

void supervisor_dismiss(struct supervisor *supervisor, struct child **child) {
    if (!*child)
        return;
    enum request_kind kind = (*child)->kind;
    if ((*child)->is_busy && kind != REQUEST_PROBE && kind != REQUEST_OPEN) {
        child_free(*child); /* or it could write to the scratch folder while that is removed */
    } else {
        child_dismiss(*child);
        LIST_ADD(&supervisor->arena, supervisor->exiting, *child);
    }
    *child = NULL;
}

void supervisor_dismiss_worker(struct supervisor *supervisor) {
    supervisor->worker_is_used = false;
    supervisor_dismiss(supervisor, &supervisor->worker);
}

void supervisor_dismiss_idle(struct supervisor *supervisor) {
    supervisor_dismiss_worker(supervisor);
    supervisor_dismiss_probes(supervisor);
    supervisor_reap(supervisor);
}

void supervisor_dismiss_probes(struct supervisor *supervisor) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        supervisor_dismiss(supervisor, &supervisor->discovery->probes[backend]);
}

void supervisor_reap(struct supervisor *supervisor) {
    int64_t start_ns = clock_ns();
    while (supervisor->exiting.count)
        child_free(supervisor->exiting.items[--supervisor->exiting.count]);
    profile_add(&supervisor->profile, WAIT_EXITS, start_ns);
}
