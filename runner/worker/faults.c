#include "worker/faults.h"

#include <signal.h>
#include <unistd.h>

enum { NEAR_BYTES = 1 << 20, HANDLER_STACK_BYTES = 1 << 16 };

/* A signal handler takes no argument. */
static struct beacon *watched_beacon;
static struct rig *watched_rig;

static void describe(uintptr_t address, char *words, size_t size) {
    size_t nearest = NEAR_BYTES;
    snprintf(words, size, "at address %#zx", (size_t)address);
    EACH(each, watched_rig->slots) {
        const struct slot *slot = *each;
        uintptr_t start = (uintptr_t)slot->memory->host + slot->memory->front;
        size_t distance = address < start ? start - address : address - start - slot->memory->size;
        if (!slot->memory->host || distance >= nearest)
            continue;
        nearest = distance;
        snprintf(words, size, "at %s[%td], outside its %zu elements", slot->buffer.name,
                 (ptrdiff_t)(address - start) / (ptrdiff_t)element_types[slot->buffer.type].size,
                 slot->buffer.count);
    }
}

/* A thread that writes to a buffer while it is write-protected gets no further. */
static void stop_late_write(uintptr_t address) {
    EACH(slot, watched_rig->slots) {
        const struct memory *memory = (*slot)->memory;
        if (!watched_rig->is_write_protected ||
            address - (uintptr_t)memory->host >= memory_extent(memory))
            continue;
        watched_rig->written_late = *slot;
        for (;;)
            pause();
    }
}

/* With the handler gone, the access happens again and ends the process. */
static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_code > 0) {
        stop_late_write((uintptr_t)info->si_addr);
        describe((uintptr_t)info->si_addr, watched_beacon->last_words,
                 sizeof watched_beacon->last_words);
    }
    signal(number, SIG_DFL);
    if (info->si_code <= 0)
        raise(number); /* it was sent, so there is no access to repeat */
}

void faults_watch(struct beacon *beacon, struct rig *rig) {
    static char stack[HANDLER_STACK_BYTES]; /* the fault may be a stack overflow */
    watched_beacon = beacon;
    watched_rig = rig;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}
