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
#include "base/units.h"
#include "supervisor/signals.h"

enum { KEPT_OUTPUT_BYTES = 1 << 15 }; /* of each end */
static const double LOOKING_S = 0.1;  /* between looks at the beacons */
static const double EXITING_S = 2, SPREADING_S = 0.25;

static const char *const phase_phrases[PHASE_COUNT] = {
    "while starting",           "while compiling",
    "while preparing the case", "during the kernel's first launch",
    "while the kernel ran",     "while the results were checked",
};

/* A child dies with us, but a compiler's own children would not. So it holds a pipe that, when our
 * end closes for any reason, has the system kill its whole group. */
static void arm_lifeline(int far_end, pid_t group) {
    fcntl(far_end, F_SETOWN, -group);
    fcntl(far_end, F_SETSIG, SIGKILL);
    fcntl(far_end, F_SETFL, O_ASYNC);
}

struct child *child_new(string_list environment, struct error *error) {
    static const char *const arguments[] = {"ksweep", WORKER_FLAG};
    struct child *child = memory_new(1, sizeof *child);
    int ends[2] = {-1, -1}, lifeline[2] = {-1, -1},
        page = memfd_create("ksweep-beacon", MFD_CLOEXEC);
    bool ok = page >= 0 && ftruncate(page, sizeof *child->beacon) == 0 &&
              socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 &&
              pipe2(lifeline, O_CLOEXEC) == 0 &&
              (child->beacon = mmap(NULL, sizeof *child->beacon, PROT_READ | PROT_WRITE, MAP_SHARED,
                                    page, 0)) != MAP_FAILED;
    struct process_setup setup = {
        STRINGS(arguments),         "/proc/self/exe",
        .environment = environment, .descriptors = (int[]){ends[1], page, lifeline[0]},
        .descriptor_count = 3,      .own_group = true};
    ok = (ok || error_errno(error, "cannot start a worker")) &&
         process_start(&child->process, &setup, error);
    if (ok) {
        setpgid(child->process.id, child->process.id); /* in case it has not got that far */
        arm_lifeline(lifeline[0], child->process.id);
    }
    close(lifeline[0]);
    close(ends[1]);
    close(page);
    child->channel = ends[0];
    child->lifeline = lifeline[1];
    if (ok) {
        fcntl(child->process.output, F_SETFL, O_NONBLOCK);
        return child;
    }
    close(ends[0]);
    close(lifeline[1]);
    free(child);
    return NULL;
}

void child_send(struct child *child, const struct request *request) {
    static const enum phase phases[] = {[REQUEST_COMPILE] = PHASE_COMPILING,
                                        [REQUEST_PREBUILD] = PHASE_COMPILING,
                                        [REQUEST_STAGE] = PHASE_PREPARING,
                                        [REQUEST_RUN] = PHASE_PREPARING};
    double seconds = phases[request->kind] == PHASE_COMPILING
                         ? request->compile_timeout_s
                         : patience_s(request->compile_timeout_s);
    struct wire wire = {0};
    wire_request(&wire, (struct request *)request);
    text_truncate(&child->received, 0);
    text_truncate(&child->output, 0);
    beacon_announce(child->beacon, phases[request->kind], seconds);
    child->is_busy = true;
    message_send(child->channel, &wire); /* if it has died, waiting for it will tell */
    wire_release(&wire);
}

/* Reads no more than a pipe holds, so that a flood cannot keep us from a deadline. */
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
    enum phase phase = child->beacon->phase;
    return phase_phrases[phase < PHASE_COUNT ? phase : PHASE_RUNNING];
}

static void finish_dead(struct child *child) {
    int status = reap(child, EXITING_S);
    /* Whoever kills all of a job's processes may be about to reach us, and then no case is to
     * blame. */
    if (WIFSIGNALED(status) && signal_is_from_outside(WTERMSIG(status)))
        children_poll(NULL, 0, SPREADING_S);
    const char *ending = process_ending(&child->arena, status);
    const struct beacon *beacon = child->beacon;
    finish(child, beacon->phase == PHASE_COMPILING ? STATUS_COMPILE_ERROR : STATUS_CRASHED,
           arena_format(&child->arena, "%s%s%.*s %s", ending, *beacon->last_words ? " " : "",
                        (int)sizeof beacon->last_words, beacon->last_words, phase_phrase(child)));
}

static void finish_late(struct child *child) {
    enum phase phase = child->beacon->phase;
    const char *what = phase == PHASE_RUNNING ? "the kernel ran past its timeout"
                       : phase == PHASE_COMPILING || phase == PHASE_BUILDING
                           ? "compiling ran past its compile_timeout"
                           : NULL;
    const char *limit =
        arena_string(&child->arena, units_time(child->beacon->allowed_s * 1e6).text);
    const char *reason =
        what ? arena_format(&child->arena, "%s of %s", what, limit)
             : arena_format(&child->arena, "no answer for %s %s", limit, phase_phrase(child));
    reap(child, 0);
    finish(child, STATUS_TIMEOUT, reason);
}

/* Whether it has now replied. */
static bool attend(struct child *child, bool has_message, bool has_output) {
    if (has_output)
        drain_output(child);
    bool is_open = !has_message || message_receive(child->channel, &child->received);
    struct wire wire;
    arena_release(&child->arena);
    if (message_open(&child->received, &child->arena, &wire)) {
        child->reply = (struct reply){0};
        wire_reply(&wire, &child->reply);
        drain_output(child);
        child->is_busy = false;
        child->is_spent = child->reply.must_retire;
        if (wire.is_damaged || child->reply.measurement.status >= STATUS_PENDING) {
            reap(child, 0);
            finish(child, STATUS_CRASHED, "the worker's reply was damaged");
        }
    } else if (!is_open || (!has_message && has_ended(child))) {
        finish_dead(child);
    } else if (!has_message && clock_ns() > child->beacon->deadline_ns) {
        finish_late(child);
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
                 (int)ceil(fmax(0, fmin(LOOKING_S * 1e3, -clock_ms_since(end))))) < 0)
            continue;
        for (size_t i = 0; i < count && !done; i++)
            if (watched[2 * i].fd >= 0 &&
                attend(children[i], watched[2 * i].revents, watched[2 * i + 1].revents))
                done = children[i];
    }
    free(watched);
    return signal_caught() ? NULL : done;
}

void child_dismiss(struct child *child) {
    shutdown(child->channel, SHUT_RDWR);
    child->is_spent = true;
}

void child_free(struct child *child) {
    if (!child)
        return;
    child_dismiss(child);
    if (!child->is_reaped)
        reap(child, child->is_busy ? 0 : EXITING_S);
    close(child->channel);
    close(child->lifeline);
    close(child->process.output);
    munmap(child->beacon, sizeof *child->beacon);
    text_release(&child->received);
    text_release(&child->output);
    arena_release(&child->arena);
    free(child);
}
