#include "worker/verify/python_check.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/api/interpreter.h"
#include "base/process.h"
#include "job/protocol.h"

static bool transfer(int channel, void *bytes, size_t size, bool sends) {
    for (char *at = bytes, *end = at + size; at < end;) {
        ssize_t done = sends ? send(channel, at, (size_t)(end - at), MSG_NOSIGNAL)
                             : recv(channel, at, (size_t)(end - at), 0);
        if (done == 0 || (done < 0 && errno != EINTR))
            return false;
        at += done > 0 ? done : 0;
    }
    return true;
}

static bool transfer_arguments(const struct python_check *check, bool sends) {
    for (size_t i = 0; i < check->count; i++) {
        const struct memory *memory = check->memories[i];
        if (memory->host &&
            !transfer(check->channel, memory->host + memory->front, memory->size, sends))
            return false;
    }
    return true;
}

/* Answers with a failure, whose status may be `ok`: once for loading, and once for each call. */
static _Noreturn void serve(const struct python_check *check, const struct op_binding *binding) {
    struct failure failure = {.status = STATUS_OK};
    close(CHANNEL_DESCRIPTOR);
    struct python_call *call = interpreter_load(binding->binary, NULL, &failure)
                                   ? python_call_new(binding, true, NULL, &failure)
                                   : NULL;
    while (transfer(check->channel, &failure, sizeof failure, true) && call &&
           transfer_arguments(check, false)) {
        failure = (struct failure){.status = STATUS_OK};
        call->entry(NULL);
        python_call_succeeded(call, &failure);
    }
    _exit(EXIT_OK);
}

/* Returns its status from waitpid. */
static int end_process(struct python_check *check) {
    int status = 0;
    kill(check->id, SIGKILL);
    waitpid(check->id, &status, 0);
    close(check->channel);
    check->id = 0;
    return status;
}

static bool receive_answer(struct python_check *check, struct failure *failure) {
    struct failure answer;
    if (transfer(check->channel, &answer, sizeof answer, false))
        return answer.status == STATUS_OK ||
               failure_set(failure, answer.status, "%s", answer.reason);
    struct arena arena = {0};
    failure_set(failure, STATUS_CRASHED, "%s", process_ending(&arena, end_process(check)));
    arena_release(&arena);
    return false;
}

bool python_check_init(struct python_check *check, const struct op_binding *binding, size_t count,
                       struct failure *failure) {
    int ends[2] = {-1, -1};
    pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (id < 0) {
        failure_set(failure, STATUS_PENDING, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    *check = (struct python_check){id, ends[id == 0], binding->memories, count};
    close(ends[id != 0]);
    if (id == 0)
        serve(check, binding);
    return receive_answer(check, failure);
}

bool python_check_call(struct python_check *check, struct failure *failure) {
    transfer_arguments(check, true); /* if the process has died, the answer shows that */
    if (receive_answer(check, failure))
        return true;
    if (failure->status != STATUS_WRONG)
        failure_explain(failure, ", in the check function");
    return false;
}

void python_check_release(struct python_check *check) {
    if (check->id)
        end_process(check);
}
