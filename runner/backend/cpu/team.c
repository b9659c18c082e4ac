#include "backend/cpu/team.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <wchar.h>

#include "host/cpu.h"

#include "base/stack.h"

struct openmp openmp_of(void *library) {
    struct openmp openmp = {
        dlsym(library, "GOMP_parallel"),          dlsym(library, "omp_set_num_threads"),
        dlsym(library, "omp_set_dynamic"),        dlsym(library, "omp_get_thread_num"),
        dlsym(library, "omp_pause_resource_all"),
    };
    bool is_whole =
        openmp.parallel && openmp.set_num_threads && openmp.set_dynamic && openmp.get_thread_num;
    return is_whole ? openmp : (struct openmp){0};
}

bool team_allow(index_list cores, size_t count) {
    struct core_mask mask = {0};
    for (size_t i = 0; i < count; i++)
        CPU_SET_S(cores.items[i], sizeof mask, mask.sets);
    return sched_setaffinity(0, sizeof mask, mask.sets) == 0;
}

struct team_setup {
    const struct openmp *openmp;
    index_list cores;
    const fenv_t *environment;
    atomic_size_t pinned;
};

static void pin_thread(void *argument) {
    struct team_setup *setup = argument;
    size_t thread = (size_t)setup->openmp->get_thread_num();
    index_list own = {setup->cores.items + thread % setup->cores.count, 1, 0};
    fesetenv(setup->environment);
    stack_watch();
    setup->pinned += team_allow(own, 1);
}

bool team_form(const struct openmp *openmp, index_list cores, struct team team,
               const fenv_t *environment, struct failure *failure) {
    size_t threads = team.threads;
    if ((threads > cores.count && !team.shares_cores) ||
        !team_allow(cores, threads < cores.count ? threads : cores.count))
        return failure_set(failure, STATUS_INVALID, "%zu cores are not available", threads);
    if (!openmp->parallel)
        return true; /* threads that the kernel starts itself share those cores */
    struct team_setup setup = {openmp, cores, environment, 0};
    openmp->set_dynamic(0);
    openmp->set_num_threads((int)threads);
    openmp->parallel(pin_thread, &setup, (unsigned)threads, 0);
    fesetenv(FE_DFL_ENV);
    return setup.pinned == threads ||
           failure_set(
               failure, STATUS_INVALID,
               "OpenMP gave %zu pinned threads of the %zu asked for; is OMP_THREAD_LIMIT set?",
               (size_t)setup.pinned, threads);
}

static void do_nothing(void *argument) {
    (void)argument;
}

void team_wake(const struct openmp *openmp, size_t threads) {
    if (openmp->parallel && threads > 1)
        openmp->parallel(do_nothing, NULL, (unsigned)threads, 0);
}

static size_t poisoned_bytes(void) {
    enum { MAX_BYTES = 512 << 10 };
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size / 2 < MAX_BYTES ? size / 2 : MAX_BYTES;
}

__attribute__((noinline, no_sanitize_address)) void stack_poison(uint32_t word) {
    size_t count = poisoned_bytes() / sizeof word;
    wchar_t words[count + 1];
    wchar_t *below = wmemset(words, (wchar_t)word, count + 1);
    __asm__ volatile("" : : "r"(below) : "memory"); /* so that the stores stay */
}

static void poison_own_stack(void *word) {
    stack_poison(*(uint32_t *)word);
}

void team_poison_stacks(const struct openmp *openmp, size_t threads, uint32_t word) {
    if (openmp->parallel && threads > 1)
        openmp->parallel(poison_own_stack, &word, (unsigned)threads, 0);
}

void team_stop(struct openmp *openmp) {
    enum { PAUSE_SOFT = 1 };
    if (openmp->pause)
        openmp->pause(PAUSE_SOFT);
    *openmp = (struct openmp){0};
}
