#include "supervisor/child.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/units.h"
#include "base/version.h"
#include "supervisor/signals.h"

enum { KEPT_OUTPUT_BYTES = 1 << 15 }; /* from the start, and as many from the end */
enum { MAX_ATTEMPTS = 3 };
static const double POLL_INTERVAL_S = 0.1; /* between looks at the heartbeats */
static const double EXITING_S = 2, KILL_SPREAD_S = 0.25, PAUSE_S = 0.3;

static const char *const phase_phrases[PHASE_COUNT] = {
    [PHASE_STARTING] = "while starting",
    [PHASE_COMPILING] = "while compiling",
    [PHASE_PREPARING] = "while preparing the case",
    [PHASE_BUILDING] = "during the kernel's first launch",
    [PHASE_RUNNING] = "while the kernel ran",
    [PHASE_CHECKING] = "while the results were checked",
    [PHASE_JUDGING] = "in the check function",
};

/* A child dies with the supervisor, but a compiler's own children would not. So the child holds a
 * pipe, and the system kills its whole group when the supervisor's end closes. */
static void arm_lifeline(int far_end, pid_t group) {
    fcntl(far_end, F_SETOWN, -group);
    fcntl(far_end, F_SETSIG, SIGKILL);
    fcntl(far_end, F_SETFL, O_ASYNC);
}

static void forget_process(struct child *child) {
    close(child->channel);
    close(child->lifeline);
    close(child->process.output);
    munmap(child->heartbeat, sizeof *child->heartbeat);
}

static const char SELF[] = "/proc/self/exe";

struct process_setup child_default_command(void) {
    static const char *const arguments[] = {"ksweep", WORKER_FLAG};
    return (struct process_setup){STRINGS(arguments), .program = SELF};
}

struct process_setup child_command_with(struct process_setup command, string_list tool,
                                        string_list environment, struct arena *arena) {
    struct process_setup changed = command;
    changed.environment = (string_list){0};
    LIST_ADD_ALL(arena, changed.environment, command.environment);
    LIST_ADD_ALL(arena, changed.environment, environment);
    if (!tool.count)
        return changed;
    const char *program = command.program ? command.program : command.arguments.items[0];
    if (string_equal(program, SELF)) /* in the tool, this path would name the tool */
        program = path_resolve(arena, SELF);
    changed.program = NULL;
    changed.arguments = (string_list){0};
    LIST_ADD_ALL(arena, changed.arguments, tool);
    LIST_ADD(arena, changed.arguments,
             program ? program : arena_format(arena, "/proc/%d/exe", getpid()));
    for (size_t i = 1; i < command.arguments.count; i++)
        LIST_ADD(arena, changed.arguments, command.arguments.items[i]);
    return changed;
}

/* If this fails, the child keeps the process that it had. */
static bool start_process(struct child *child, struct error *error) {
    struct process process;
    struct heartbeat *heartbeat = MAP_FAILED;
    int ends[2] = {-1, -1}, lifeline[2] = {-1, -1},
        page = memfd_create("ksweep-heartbeat", MFD_CLOEXEC);
    bool ok = page >= 0 && ftruncate(page, sizeof *child->heartbeat) == 0 &&
              socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
              pipe2(lifeline, O_CLOEXEC) == 0 &&
              (heartbeat = mmap(NULL, sizeof *child->heartbeat, PROT_READ | PROT_WRITE, MAP_SHARED,
                                page, 0)) != MAP_FAILED;
    if (ok)
        heartbeat->build_id = ksweep_build_id;
    struct process_setup setup = child->command;
    setup.descriptors = (int[]){ends[1], page, lifeline[0]};
    setup.descriptor_count = 3;
    setup.own_group = true;
    ok = (ok || error_errno(error, "cannot start a worker")) &&
         (child->interpreter ? interpreter_fork(child->interpreter, &process, &setup, error)
                             : process_start(&process, &setup, error));
    if (ok) {
        setpgid(process.id, process.id); /* in case it has not got that far */
        arm_lifeline(lifeline[0], process.id);
        fcntl(process.output, F_SETFL, O_NONBLOCK);
    }
    close(lifeline[0]);
    close(ends[1]);
    close(page);
    if (!ok) {
        close(ends[0]);
        close(lifeline[1]);
        if (heartbeat != MAP_FAILED)
            munmap(heartbeat, sizeof *heartbeat);
        return false;
    }
    if (child->heartbeat)
        forget_process(child);
    child->process = process;
    child->heartbeat = heartbeat;
    child->channel = ends[0];
    child->lifeline = lifeline[1];
    child->is_reaped = child->is_spent = false;
    return true;
}

struct child *child_new(struct process_setup command, struct interpreter *interpreter,
                        struct error *error) {
    struct child *child = memory_new(1, sizeof *child);
    child->command = command;
    child->interpreter = interpreter;
    if (start_process(child, error))
        return child;
    free(child);
    return NULL;
}

static bool is_compile(enum request_kind kind) {
    return kind == REQUEST_COMPILE || kind == REQUEST_PREBUILD;
}

static void send_next(struct child *child) {
    bool prepares = child->kind == REQUEST_STAGE || child->kind == REQUEST_RUN;
    enum phase phase = is_compile(child->kind)            ? PHASE_COMPILING
                       : prepares && !child->is_reopening ? PHASE_PREPARING
                                                          : PHASE_STARTING;
    siginfo_t earlier; /* a stop that has ended cannot touch this request */
    waitid(P_PID, (id_t)child->process.id, &earlier, WCONTINUED | WNOHANG);
    text_truncate(&child->received, 0);
    text_truncate(&child->output, 0);
    child->seen_ns = clock_ns();
    child->was_paused = child->heartbeat->was_stopped = false;
    heartbeat_announce(child->heartbeat, phase, child->allowed_s);
    child->is_busy = true;
    /* If the child has died, the wait for its reply will show that. */
    message_send(child->channel, child->is_reopening ? &child->opening : &child->request);
}

void child_send(struct child *child, const struct request *request) {
    text_truncate(&child->request.bytes, 0);
    serialize_request(&child->request, (struct request *)request);
    if (request->kind == REQUEST_OPEN) {
        serialize_request(&child->opening, (struct request *)request);
        child->device_count = 1 + request->others.count;
    }
    child->kind = request->kind;
    child->is_untried_job = request->kind == REQUEST_RUN && !request->job.observed.count;
    child->allowed_s = is_compile(request->kind) ? request->compile_timeout_s
                                                 : internal_timeout_s(request->compile_timeout_s);
    child->attempts = 1;
    send_next(child);
}

/* Reads at most what a pipe holds, so that a flood of output cannot delay a deadline. */
static void drain_output(struct child *child) {
    static const char gap[] = "\n[output left out]\n";
    struct text *output = &child->output;
    enum { PIPE_BYTES = 1 << 16 };
    ssize_t size = read(child->process.output, text_reserve(output, PIPE_BYTES), PIPE_BYTES);
    text_truncate(output, output->length + (size > 0 ? (size_t)size : 0));
    if (output->length <= 2 * (size_t)KEPT_OUTPUT_BYTES)
        return;
    char *middle = output->bytes + KEPT_OUTPUT_BYTES;
    memmove(middle, output->bytes + output->length - KEPT_OUTPUT_BYTES, KEPT_OUTPUT_BYTES);
    memcpy(middle, gap, strlen(gap)); // NOLINT(bugprone-not-null-terminated-result): text follows
    text_truncate(output, 2 * (size_t)KEPT_OUTPUT_BYTES);
}

static bool has_ended(const struct child *child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->process.id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid;
}

/* Whether the child is stopped, or has been during the request. */
static bool was_stopped(const struct child *child) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)child->process.id, &info, WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT);
    return info.si_pid || child->heartbeat->was_stopped;
}

/* The group is killed before its leader is reaped, while its id cannot yet be another's. */
static int reap(struct child *child, double grace_s) {
    int status = 0;
    for (int64_t end = clock_ns_after(grace_s); !has_ended(child) && clock_ns() < end;)
        usleep(200);
    kill(-child->process.id, SIGKILL);
    kill(child->process.id, SIGKILL);
    waitpid(child->process.id, &status, 0);
    child->is_reaped = child->is_spent = true;
    return status;
}

static void finish(struct child *child, enum status status, const char *reason) {
    drain_output(child);
    child->reply = (struct reply){measurement_new(status, reason), .must_retire = true};
    child->is_busy = false;
}

static const char *phase_phrase(const struct child *child) {
    enum phase phase = child->heartbeat->phase;
    return phase_phrases[phase < PHASE_COUNT ? phase : PHASE_RUNNING];
}

static bool may_have_killed_itself(const struct child *child) {
    return child->is_untried_job && !child->is_reopening && !child->heartbeat->was_signalled;
}

/* Makes the reply of a child that died. Returns whether it was killed. */
static bool finish_dead(struct child *child) {
    int ending = reap(child, EXITING_S);
    bool was_killed = process_was_killed(ending);
    /* A scheduler that kills a whole job may reach the supervisor next. No case is then to blame.
     */
    if (was_killed)
        children_poll(NULL, 0, KILL_SPREAD_S);
    const struct heartbeat *heartbeat = child->heartbeat;
    enum status status = was_killed && !may_have_killed_itself(child) ? STATUS_PENDING
                         : heartbeat->phase == PHASE_COMPILING        ? STATUS_COMPILE_ERROR
                                                                      : STATUS_CRASHED;
    finish(child, status,
           arena_format(&child->arena, "%s%s%s%.*s %s",
                        status == STATUS_PENDING ? "a worker was killed by " : "",
                        process_ending(&child->arena, ending), *heartbeat->crash_message ? " " : "",
                        (int)sizeof heartbeat->crash_message, heartbeat->crash_message,
                        phase_phrase(child)));
    return was_killed;
}

static void finish_late(struct child *child) {
    enum phase phase = child->heartbeat->phase;
    const char *what = phase == PHASE_RUNNING   ? "the kernel ran past its timeout"
                       : phase == PHASE_JUDGING ? "the check function ran past its timeout"
                       : phase == PHASE_COMPILING || phase == PHASE_BUILDING
                           ? "compiling ran past its compile_timeout"
                           : NULL;
    const char *limit =
        arena_string(&child->arena, units_time(child->heartbeat->allowed_s * 1e6).text);
    const char *reason =
        what ? arena_format(&child->arena, "%s of %s", what, limit)
             : arena_format(&child->arena, "no answer for %s %s", limit, phase_phrase(child));
    reap(child, 0);
    finish(child, STATUS_TIMEOUT, reason);
}

/* Reads the reply. Returns whether to try again: the worker asks for that, or it was stopped. */
static bool finish_answered(struct child *child, struct serializer *serializer) {
    child->reply = (struct reply){0};
    serialize_reply(serializer, &child->reply);
    drain_output(child);
    child->is_busy = false;
    child->is_spent = child->reply.must_retire;
    const struct measurement *measurement = &child->reply.measurement;
    if (serializer->is_damaged || measurement->status >= STATUS_COUNT) {
        reap(child, 0);
        finish(child, STATUS_CRASHED, "the worker's reply was damaged");
    }
    /* The worker's own clock runs on through a stop. A kernel that stops itself never answers. */
    if (measurement->status == STATUS_TIMEOUT && (child->was_paused || was_stopped(child))) {
        finish(child, STATUS_PENDING, "the job was stopped while the kernel ran");
        child->is_spent = true;
    }
    if (measurement->status == STATUS_PENDING)
        return child->reply.must_retire;
    return (measurement->times_us.count || measurement->readings.count) && was_stopped(child);
}

/* A long gap between two polls means that the supervisor was stopped, and probably the child too.
 */
static void extend_deadline_after_pause(struct child *child) {
    int64_t now_ns = clock_ns(), gap_ns = now_ns - child->seen_ns;
    child->seen_ns = now_ns;
    if ((double)gap_ns < PAUSE_S * 1e9)
        return;
    child->heartbeat->deadline_ns += gap_ns;
    child->was_paused = true;
}

static void try_again(struct child *child) {
    struct error error;
    if (!child->is_reaped)
        reap(child, 0);
    if (!start_process(child, &error)) {
        finish(child, STATUS_PENDING, arena_string(&child->arena, error.message));
        return;
    }
    child->attempts++;
    child->is_reopening = child->opening.bytes.length && child->kind != REQUEST_OPEN;
    send_next(child);
}

/* Returns whether the child has now replied. */
static bool poll_child(struct child *child, bool has_message, bool has_output) {
    if (has_output)
        drain_output(child);
    bool is_open = !has_message || message_receive(child->channel, &child->received);
    bool must_retry = false;
    struct serializer serializer;
    extend_deadline_after_pause(child);
    arena_release(&child->arena);
    if (message_open(&child->received, &child->arena, &serializer)) {
        must_retry = finish_answered(child, &serializer);
    } else if (!is_open || (!has_message && has_ended(child))) {
        must_retry = finish_dead(child);
    } else if (!has_message && child->seen_ns > child->heartbeat->deadline_ns) {
        must_retry = was_stopped(child);
        finish_late(child);
    } else {
        return false;
    }
    bool has_opened = child->reply.measurement.status == STATUS_OK;
    if (must_retry && child->attempts < MAX_ATTEMPTS && !signal_caught()) {
        try_again(child);
    } else if (child->is_reopening && has_opened) {
        child->is_reopening = false;
        send_next(child);
    } else if ((child->is_reopening || child->kind == REQUEST_OPEN) && !has_opened) {
        child->reply.measurement.status = STATUS_PENDING; /* no case is to blame */
    }
    return !child->is_busy;
}

struct child *children_poll(struct child *const *children, size_t count, double seconds) {
    struct pollfd *watched = memory_new(2 * count, sizeof *watched);
    struct child *done = NULL;
    for (int64_t end = clock_ns_after(seconds); !done && !signal_caught() && clock_ns() < end;) {
        for (size_t i = 0; i < count; i++) {
            bool is_busy = children[i] && children[i]->is_busy;
            watched[2 * i] = (struct pollfd){is_busy ? children[i]->channel : -1, POLLIN, 0};
            watched[2 * i + 1] =
                (struct pollfd){is_busy ? children[i]->process.output : -1, POLLIN, 0};
        }
        if (poll(watched, 2 * count,
                 (int)ceil(fmax(0, fmin(POLL_INTERVAL_S * 1e3, -clock_ms_since(end))))) < 0)
            continue;
        for (size_t i = 0; i < count && !done; i++)
            if (watched[2 * i].fd >= 0 &&
                poll_child(children[i], watched[2 * i].revents, watched[2 * i + 1].revents))
                done = children[i];
    }
    free(watched);
    return signal_caught() ? NULL : done;
}

void child_dismiss(struct child *child) {
    shutdown(child->channel, SHUT_RDWR);
    child->is_spent = true;
}

void child_finish(struct child *child, double seconds) {
    child_dismiss(child);
    struct pollfd output = {child->process.output, POLLIN, 0};
    for (int64_t end = clock_ns_after(seconds); clock_ns() < end && !signal_caught();) {
        bool is_over = child->is_reaped || has_ended(child);
        if (poll(&output, 1, is_over ? 0 : (int)(POLL_INTERVAL_S * 1e3)) > 0 &&
            (output.revents & POLLIN))
            drain_output(child);
        else if (is_over || (output.revents & POLLHUP))
            return;
    }
}

void child_free(struct child *child) {
    if (!child)
        return;
    child_dismiss(child);
    if (!child->is_reaped)
        reap(child, child->is_busy ? 0 : EXITING_S);
    forget_process(child);
    serializer_release(&child->opening);
    serializer_release(&child->request);
    text_release(&child->received);
    text_release(&child->output);
    arena_release(&child->arena);
    free(child);
}
