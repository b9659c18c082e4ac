#include "worker/faults.h"

#include <signal.h>
#include <unistd.h>

#include "base/stack.h"

enum { NEAR_BYTES = 1 << 20 };

/* A signal handler takes no argument. */
static struct heartbeat *watched_heartbeat;
static struct device_context *watched_context;

static void describe(uintptr_t address, char *words, size_t size) {
    size_t nearest = NEAR_BYTES;
    snprintf(words, size, "at address %#zx", (size_t)address);
    EACH(each, watched_context->buffers) {
        const struct device_buffer *buffer = *each;
        uintptr_t start = (uintptr_t)buffer->memory->host + buffer->memory->front;
        size_t distance =
            address < start ? start - address : address - start - buffer->memory->size;
        if (!buffer->memory->host || distance >= nearest)
            continue;
        nearest = distance;
        snprintf(words, size, "at %s[%td], outside its %zu elements", buffer->info.name,
                 (ptrdiff_t)(address - start) / (ptrdiff_t)dtypes[buffer->declared.type].size,
                 buffer->declared.count);
    }
}

/* Blocks for ever a thread that writes to a write-protected buffer. */
static void stop_late_write(uintptr_t address) {
    EACH(buffer, watched_context->buffers) {
        const struct memory *memory = (*buffer)->memory;
        if (!watched_context->is_write_protected ||
            address - (uintptr_t)memory->host >= memory_extent(memory))
            continue;
        watched_context->written_late = *buffer;
        for (;;)
            pause();
    }
}

/* With the handler gone, the access happens again and ends the process. */
static void on_fault(int number, siginfo_t *info, void *argument) {
    size_t stack_bytes = stack_exhausted_bytes(argument);
    if (stack_bytes) {
        snprintf(watched_heartbeat->crash_message, sizeof watched_heartbeat->crash_message,
                 "as the stack of %.1f MiB ran out (ulimit -s sets it)",
                 (double)stack_bytes / (1 << 20));
    } else if (info->si_code > 0) {
        stop_late_write((uintptr_t)info->si_addr);
        describe((uintptr_t)info->si_addr, watched_heartbeat->crash_message,
                 sizeof watched_heartbeat->crash_message);
    }
    signal(number, SIG_DFL);
    if (info->si_code <= 0)
        raise(number); /* it was sent, so there is no access to repeat */
}

static void on_request_to_end(int number, siginfo_t *info, void *argument) {
    (void)argument;
    watched_heartbeat->was_signalled |=
        info->si_code == SI_USER && getpgid(info->si_pid) != getpgrp();
    signal(number, SIG_DFL);
    raise(number);
}

void faults_watch(struct heartbeat *heartbeat, struct device_context *context) {
    static const int requests_to_end[] = {SIGTERM, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2};
    watched_heartbeat = heartbeat;
    watched_context = context;
    stack_watch();
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    action.sa_sigaction = on_request_to_end;
    for (size_t i = 0; i < COUNT_OF(requests_to_end); i++)
        sigaction(requests_to_end[i], &action, NULL);
}
