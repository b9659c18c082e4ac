#include "base/stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { HANDLER_STACK_BYTES = 1 << 16, LAST_FRAME_BYTES = 4096 };

static _Thread_local void *lowest;
static _Thread_local size_t size;

void stack_watch(void) {
    pthread_attr_t attributes;
    if (size || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    stack_t spare;
    if (sigaltstack(NULL, &spare) != 0 || !(spare.ss_flags & SS_DISABLE))
        return;
    spare = (stack_t){.ss_sp = mmap(NULL, HANDLER_STACK_BYTES, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                      .ss_size = HANDLER_STACK_BYTES};
    if (spare.ss_sp != MAP_FAILED)
        sigaltstack(&spare, NULL);
}

size_t stack_exhausted_bytes(const void *context) {
    const mcontext_t *registers = &((const ucontext_t *)context)->uc_mcontext;
#if defined(__x86_64__)
    uintptr_t pointer = (uintptr_t)registers->gregs[REG_RSP];
#elif defined(__aarch64__)
    uintptr_t pointer = registers->sp;
#else
    uintptr_t pointer = UINTPTR_MAX;
    (void)registers;
#endif
    return pointer < (uintptr_t)lowest + LAST_FRAME_BYTES ? size : 0;
}
