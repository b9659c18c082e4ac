#include "host/thread_pool.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/hash.h"
#include "host/cpu.h"

/* Several parts for each thread, so that one that wakes late leaves its share to the others. */
enum { PARTS_A_THREAD = 4, MOST_THREADS = PARALLEL_PARTS / PARTS_A_THREAD };
enum { ITEMS_WORTH_A_START = 1 << 20, BYTES_WORTH_WAKING = 1 << 20 };

struct loop {
    loop_body *body; /* NULL to end the threads */
    void *context;
    size_t count, parts;
};

struct helper {
    struct gang *gang;
    pthread_t thread;
    sem_t woken;
};

struct gang {
    size_t cores;
    struct helper helpers[MOST_THREADS - 1];
    size_t helper_count;
    struct loop loop;
    atomic_size_t next_part, working;
    sem_t finished;
};

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) /* after a signal */
        continue;
}

static void take_parts(struct gang *gang) {
    const struct loop *loop = &gang->loop;
    size_t step = loop->count / loop->parts;
    for (size_t part; (part = gang->next_part++) < loop->parts;)
        loop->body(loop->context, part, step * part,
                   part + 1 == loop->parts ? loop->count : step * (part + 1));
}

static void *help(void *argument) {
    struct helper *helper = argument;
    struct gang *gang = helper->gang;
    for (await(&helper->woken); gang->loop.body; await(&helper->woken)) {
        take_parts(gang);
        if (--gang->working == 0)
            sem_post(&gang->finished);
    }
    return NULL;
}

static bool add_helper(struct gang *gang) {
    struct helper *helper = &gang->helpers[gang->helper_count];
    pthread_attr_t attributes;
    helper->gang = gang;
    sem_init(&helper->woken, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof(cpu_set_t), host_mask());
    bool ok = pthread_create(&helper->thread, &attributes, help, helper) == 0;
    pthread_attr_destroy(&attributes);
    gang->helper_count += ok;
    return ok;
}

/* How many helpers there are for a loop that could use so many threads, the caller's included. */
static size_t muster(struct gang *gang, size_t threads) {
    size_t helpers = 0;
    while (helpers + 1 < threads && helpers + 1 < gang->cores &&
           helpers < COUNT_OF(gang->helpers) && (helpers < gang->helper_count || add_helper(gang)))
        helpers++;
    return helpers;
}

/* Waits for every helper that it woke, even one that found nothing left to do. */
static void spread(struct gang *gang, size_t threads, size_t count, loop_body *body,
                   void *context) {
    size_t helpers = gang ? muster(gang, threads) : 0;
    if (!helpers) {
        body(context, 0, 0, count);
        return;
    }
    gang->loop = (struct loop){body, context, count, (helpers + 1) * PARTS_A_THREAD};
    gang->next_part = 0;
    gang->working = helpers;
    for (size_t i = 0; i < helpers; i++)
        sem_post(&gang->helpers[i].woken);
    take_parts(gang);
    await(&gang->finished);
}

struct gang *gang_new(void) {
    struct gang *gang = memory_new(1, sizeof *gang);
    /* More would use up a cgroup's quota, and the kernel that follows would be held back. */
    gang->cores = host_core_count();
    sem_init(&gang->finished, 0, 0);
    return gang;
}

void gang_free(struct gang *gang) {
    if (!gang)
        return;
    gang->loop.body = NULL;
    for (size_t i = 0; i < gang->helper_count; i++)
        sem_post(&gang->helpers[i].woken);
    for (size_t i = 0; i < gang->helper_count; i++)
        pthread_join(gang->helpers[i].thread, NULL);
    free(gang);
}

size_t gang_thread_count(const struct gang *gang) {
    return gang ? gang->helper_count : 0;
}

void gang_for(struct gang *gang, size_t count, size_t item_bytes, loop_body *body, void *context) {
    spread(gang, count * item_bytes / BYTES_WORTH_WAKING, count, body, context);
}

void parallel_for(size_t count, loop_body *body, void *context) {
    size_t threads = count / ITEMS_WORTH_A_START;
    struct gang *gang = threads > 1 ? gang_new() : NULL;
    spread(gang, threads, count, body, context);
    gang_free(gang);
}

enum { HASH_BLOCK_BYTES = 64 << 10 };

struct hashing {
    const unsigned char *bytes;
    size_t size;
    _Atomic uint64_t sum;
};

static void hash_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct hashing *hashing = context;
    for (size_t block = start; block < end; block++) {
        size_t at = block * HASH_BLOCK_BYTES, left = hashing->size - at;
        hashing->sum += hash_bytes(block, hashing->bytes + at,
                                   left < HASH_BLOCK_BYTES ? left : HASH_BLOCK_BYTES);
    }
}

uint64_t gang_hash(struct gang *gang, const void *bytes, size_t size) {
    struct hashing hashing = {bytes, size, 0};
    gang_for(gang, size / HASH_BLOCK_BYTES + 1, HASH_BLOCK_BYTES, hash_part, &hashing);
    return hashing.sum;
}
