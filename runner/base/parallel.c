#include "base/parallel.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cgroup.h"
#include "base/memory.h"

/* Several parts for each thread, so that one that wakes late leaves its share to the others. */
enum { PARTS_A_THREAD = 4, MOST_THREADS = PARALLEL_PARTS / PARTS_A_THREAD };
enum { ITEMS_WORTH_A_START = 1 << 20, BYTES_WORTH_WAKING = 1 << 20 };

struct loop {
    loop_body *body;
    void *context;
    size_t count, parts;
};

struct helper {
    struct gang *gang;
    pthread_t thread;
    sem_t woken;
};

struct gang {
    cpu_set_t cores;
    struct helper helpers[MOST_THREADS - 1];
    size_t most_helpers, started;
    /* The first `called` helpers are to be up. Those before `woken` have been told. */
    atomic_size_t called, woken, awake;
    struct loop loop;
    atomic_size_t parts_left, parts_done;
    atomic_bool stays_up, is_ending;
};

/* Each wake is a system call, and slow in a virtual machine, so whoever is up wakes the others. */
static void wake_others(struct gang *gang) {
    for (size_t next = gang->woken; next < gang->called;)
        if (atomic_compare_exchange_weak(&gang->woken, &next, next + 1))
            sem_post(&gang->helpers[next++].woken);
}

/* The loop is read only once a part of it is taken, since until then it may be replaced. */
static void take_parts(struct gang *gang) {
    for (size_t left = gang->parts_left; left;) {
        if (!atomic_compare_exchange_weak(&gang->parts_left, &left, left - 1))
            continue;
        const struct loop *loop = &gang->loop;
        size_t part = loop->parts - left, step = loop->count / loop->parts;
        loop->body(loop->context, part, step * part, left == 1 ? loop->count : step * (part + 1));
        gang->parts_done++;
        left = gang->parts_left;
    }
}

static void *help(void *argument) {
    struct helper *helper = argument;
    struct gang *gang = helper->gang;
    while (!gang->is_ending) {
        if (sem_wait(&helper->woken) != 0) /* a signal came */
            continue;
        wake_others(gang);
        for (take_parts(gang); gang->stays_up; take_parts(gang))
            sched_yield();
        gang->awake--;
    }
    return NULL;
}

static bool add_helper(struct gang *gang) {
    struct helper *helper = &gang->helpers[gang->started];
    pthread_attr_t attributes;
    helper->gang = gang;
    sem_init(&helper->woken, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof gang->cores, &gang->cores);
    bool ok = pthread_create(&helper->thread, &attributes, help, helper) == 0;
    pthread_attr_destroy(&attributes);
    gang->started += ok;
    return ok;
}

/* How many helpers there are for a loop that could use so many threads, the caller's included. */
static size_t muster(struct gang *gang, size_t threads) {
    size_t helpers = 0;
    while (helpers + 1 < threads && helpers < gang->most_helpers &&
           (helpers < gang->started || add_helper(gang)))
        helpers++;
    return helpers;
}

/* Returns when every part is taken, which is before they are all done. */
static void share(struct gang *gang, size_t helpers, size_t count, loop_body *body, void *context) {
    gang->loop = (struct loop){body, context, count, helpers ? (helpers + 1) * PARTS_A_THREAD : 1};
    gang->parts_done = 0;
    gang->parts_left = gang->loop.parts;
    if (helpers > gang->called) {
        gang->awake += helpers - gang->called;
        gang->called = helpers;
        wake_others(gang);
    }
    take_parts(gang);
}

struct gang *gang_new(void) {
    struct gang *gang = memory_new(1, sizeof *gang);
    /* A worker pins itself to one core, so the cores that are allowed are its supervisor's. */
    if (sched_getaffinity(getppid(), sizeof gang->cores, &gang->cores) == 0) {
        double threads = fmin(fmin(CPU_COUNT(&gang->cores), cgroup_cores()), MOST_THREADS);
        gang->most_helpers = (size_t)fmax(threads - 1, 0);
    }
    return gang;
}

void gang_free(struct gang *gang) {
    if (!gang)
        return;
    gang->stays_up = false;
    gang->is_ending = true;
    for (size_t i = 0; i < gang->started; i++)
        sem_post(&gang->helpers[i].woken);
    for (size_t i = 0; i < gang->started; i++)
        pthread_join(gang->helpers[i].thread, NULL);
    free(gang);
}

void gang_for(struct gang *gang, size_t count, size_t item_bytes, loop_body *body, void *context) {
    size_t helpers = gang ? muster(gang, count * item_bytes / BYTES_WORTH_WAKING) : 0;
    if (!helpers) {
        body(context, 0, 0, count);
        return;
    }
    gang->stays_up = true;
    share(gang, helpers, count, body, context);
    while (gang->parts_done < gang->loop.parts)
        sched_yield();
}

void gang_rest(struct gang *gang) {
    if (!gang || !gang->called)
        return;
    gang->stays_up = false;
    while (gang->awake)
        sched_yield();
    gang->called = 0;
    gang->woken = 0;
}

void parallel_for(size_t count, loop_body *body, void *context) {
    size_t threads = count / ITEMS_WORTH_A_START;
    if (threads < 2) {
        body(context, 0, 0, count);
        return;
    }
    struct gang *gang = gang_new();
    share(gang, muster(gang, threads), count, body, context);
    gang_free(gang);
}
