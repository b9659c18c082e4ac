#include "supervisor/interpreter.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/registry.h"
#include "base/clock.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/shortage.h"
#include "job/protocol.h"
#include "supervisor/signals.h"

/* The build puts libksweep-worker.so between these. */
extern const char worker_library_start[], worker_library_end[];

static struct interpreter *find(struct interpreters *interpreters, const char *scratch,
                                enum array_library arrays, size_t threads) {
    struct arena *arena = &interpreters->arena;
    EACH(known, interpreters->all)
        if ((*known)->arrays == arrays && (*known)->threads == threads)
            return *known;
    struct interpreter *interpreter = arena_new(arena, 1, sizeof *interpreter);
    *interpreter =
        (struct interpreter){arrays, threads, .folder = path_join(arena, scratch, "python")};
    LIST_ADD(arena, interpreters->all, interpreter);
    return interpreter;
}

struct interpreter *interpreter_for_program(struct interpreters *interpreters, const char *scratch,
                                            const struct program *program) {
    return languages[program->language]->is_interpreted
               ? find(interpreters, scratch, program->arrays, 1)
               : NULL;
}

struct interpreter *interpreter_for_job(struct interpreters *interpreters, const char *scratch,
                                        const struct job *job) {
    enum array_library arrays = ARRAYS_NUMPY;
    size_t threads = 0;
    for (; job; job = job->check)
        EACH(operation, job->operations) {
            if (operation->kind == OPERATION_COPY)
                continue;
            const struct program *program = job->programs.items[operation->program].program;
            if (program->language != LANGUAGE_PYTHON)
                continue;
            threads += !threads; /* a launch on a GPU has no `threads` */
            arrays = program->arrays > arrays ? program->arrays : arrays;
            threads = operation->launch.threads > threads ? operation->launch.threads : threads;
        }
    return threads ? find(interpreters, scratch, arrays, threads) : NULL;
}

/* Returns its status from waitpid. */
static int stop(struct interpreter *interpreter) {
    int status = 0;
    if (!interpreter->process.id)
        return status;
    kill(-interpreter->process.id, SIGKILL);
    kill(interpreter->process.id, SIGKILL);
    waitpid(interpreter->process.id, &status, 0);
    close(interpreter->channel);
    close(interpreter->process.output);
    interpreter->process.id = 0;
    return status;
}

void interpreters_release(struct interpreters *interpreters) {
    EACH(interpreter, interpreters->all)
        stop(*interpreter);
    arena_release(&interpreters->arena);
    *interpreters = (struct interpreters){0};
}

static bool write_files(struct arena *arena, const char *folder, struct error *error) {
    static const char prefix[] = "backend/python/embedded/";
    const char *library = path_join(arena, folder, "worker.so");
    if (file_exists(library))
        return true;
    bool ok = folder_create(folder, error) && shortage_check_folder(folder, true, error);
    for (const struct embedded_file *file = embedded_files; ok && file->path; file++)
        ok = !string_starts(file->path, prefix) ||
             file_write(path_join(arena, folder, file->path + strlen(prefix)), file->text,
                        strlen(file->text), error);
    return ok && file_write(library, worker_library_start,
                            (size_t)(worker_library_end - worker_library_start), error);
}

/* Waits for a process's id, and keeps what the interpreter prints meanwhile. 0 if none comes. */
static pid_t receive_id(const struct interpreter *interpreter, struct text *output) {
    struct pollfd watched[] = {{interpreter->channel, POLLIN, 0},
                               {interpreter->process.output, POLLIN, 0}};
    pid_t id = 0;
    for (int64_t end = clock_ns_after(internal_timeout_s(0));
         clock_ns() < end && !signal_caught();) {
        if (poll(watched, COUNT_OF(watched), 100) <= 0)
            continue;
        if (watched[1].revents && !message_receive(watched[1].fd, output))
            watched[1].fd = -1;
        if (watched[0].revents && !(watched[1].revents & POLLIN))
            return read(interpreter->channel, &id, sizeof id) == sizeof id ? id : 0;
    }
    return 0;
}

static bool launch(struct interpreter *interpreter, const char *python, struct arena *arena,
                   struct error *error) {
    static const char *const of_threads[] = {"OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR"};
    const char *arguments[] = {python, "-u", interpreter->folder,
                               array_library_names[interpreter->arrays]};
    int ends[2];
    if (!write_files(arena, interpreter->folder, error) ||
        (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 &&
         !error_errno(error, "cannot start Python")))
        return false;
    /* The second and the third keep their numbers free for the workers. */
    struct process_setup setup = {STRINGS(arguments),
                                  .descriptors = (int[]){ends[1], ends[1], ends[1]},
                                  .descriptor_count = 3, .own_group = true};
    for (size_t i = 0; i < COUNT_OF(of_threads); i++)
        strings_format(arena, &setup.environment, "%s_NUM_THREADS=%zu", of_threads[i],
                       interpreter->threads);
    bool ok = process_start(&interpreter->process, &setup, error);
    interpreter->channel = ends[0];
    close(ends[1]);
    if (!ok) {
        close(ends[0]);
        interpreter->process.id = 0;
    }
    return ok;
}

static bool await(struct interpreter *interpreter, const char *python, struct arena *arena,
                  struct failure *failure) {
    struct text output = {0};
    pid_t id = receive_id(interpreter, &output);
    string_list lines = string_split(arena, text_finish(&output, arena), "\n");
    if (id)
        return true;
    int ending = stop(interpreter);
    return failure_set(failure, process_was_killed(ending) ? STATUS_PENDING : STATUS_SKIPPED,
                       "%s does not start as Python 3.9 or later: %s", python,
                       lines.count ? lines.items[lines.count - 1] : process_ending(arena, ending));
}

bool interpreter_start(struct interpreter *interpreter, struct failure *failure) {
    if (interpreter->process.id)
        return true;
    const char *named = getenv("KSWEEP_PYTHON"), *python = named && *named ? named : "python3";
    struct arena arena = {0};
    struct error error;
    bool ok = (process_find(&arena, python) ||
               failure_set(failure, STATUS_SKIPPED,
                           "%s is not installed; KSWEEP_PYTHON names another Python", python)) &&
              (launch(interpreter, python, &arena, &error) ||
               failure_from(failure, STATUS_PENDING, &error)) &&
              await(interpreter, python, &arena, failure);
    arena_release(&arena);
    return ok;
}

/* The worker's own parent exits at once, and this process adopts it. Returns its id, or 0. */
static pid_t request_worker(const struct interpreter *interpreter, int output,
                            const struct process_setup *setup) {
    const int descriptors[] = {output, setup->descriptors[0], setup->descriptors[1],
                               setup->descriptors[2]};
    struct text environment = {0}, printed = {0};
    text_add_bytes(&environment, "", 1);
    EACH(setting, setup->environment)
        text_add_bytes(&environment, *setting, strlen(*setting) + 1);
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptors)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){environment.bytes, environment.length},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = (struct cmsghdr){CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), descriptors, sizeof descriptors);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t id = sendmsg(interpreter->channel, &message, MSG_NOSIGNAL) < 0
                   ? 0
                   : receive_id(interpreter, &printed);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    text_release(&environment);
    text_release(&printed);
    return id;
}

/* An interpreter that has been killed is started again. */
bool interpreter_fork(struct interpreter *interpreter, struct process *process,
                      const struct process_setup *setup, struct error *error) {
    enum { ATTEMPTS = 2 };
    struct failure failure = {.reason = "Python cannot fork"};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(error, "cannot make a pipe");
    *process = (struct process){0, ends[0]};
    for (int i = 0; i < ATTEMPTS && !process->id && interpreter_start(interpreter, &failure); i++)
        if (!(process->id = request_worker(interpreter, ends[1], setup)))
            stop(interpreter);
    close(ends[1]);
    if (process->id)
        return true;
    close(ends[0]);
    error_set(error, "cannot start a worker: %s", failure.reason);
    return error_blame_machine(error);
}
