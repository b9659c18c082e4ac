#include "host/thread_pool.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/hash.h"
#include "host/cpu.h"

/* Each thread gets several parts, so that one that wakes late leaves its share to the others. */
enum { PARTS_A_THREAD = 4, MAX_THREADS = PARALLEL_PARTS / PARTS_A_THREAD };
enum { ITEMS_WORTH_A_START = 1 << 20, BYTES_WORTH_WAKING = 1 << 20 };

struct loop {
    loop_body *body; /* NULL to end the threads */
    void *context;
    size_t count, parts;
};

struct helper {
    struct thread_pool *pool;
    pthread_t thread;
    sem_t woken;
};

struct thread_pool {
    size_t cores;
    struct helper helpers[MAX_THREADS - 1];
    size_t helper_count;
    struct loop loop;
    atomic_size_t next_part, working;
    sem_t finished;
};

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) /* after a signal */
        continue;
}

static void take_parts(struct thread_pool *pool) {
    const struct loop *loop = &pool->loop;
    size_t step = loop->count / loop->parts;
    for (size_t part; (part = pool->next_part++) < loop->parts;)
        loop->body(loop->context, part, step * part,
                   part + 1 == loop->parts ? loop->count : step * (part + 1));
}

static void *help(void *argument) {
    struct helper *helper = argument;
    struct thread_pool *pool = helper->pool;
    for (await(&helper->woken); pool->loop.body; await(&helper->woken)) {
        take_parts(pool);
        if (--pool->working == 0)
            sem_post(&pool->finished);
    }
    return NULL;
}

static bool add_helper(struct thread_pool *pool) {
    struct helper *helper = &pool->helpers[pool->helper_count];
    pthread_attr_t attributes;
    helper->pool = pool;
    sem_init(&helper->woken, 0, 0);
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof *host_mask(), host_mask()->sets);
    bool ok = pthread_create(&helper->thread, &attributes, help, helper) == 0;
    pthread_attr_destroy(&attributes);
    pool->helper_count += ok;
    return ok;
}

/* Starts helpers for a loop that could use `threads`, counting the caller. Returns how many to
 * wake. */
static size_t start_helpers(struct thread_pool *pool, size_t threads) {
    size_t helpers = 0;
    while (helpers + 1 < threads && helpers + 1 < pool->cores &&
           helpers < COUNT_OF(pool->helpers) && (helpers < pool->helper_count || add_helper(pool)))
        helpers++;
    return helpers;
}

/* Waits for every helper that it woke, even one that found nothing left to do. */
static void spread(struct thread_pool *pool, size_t threads, size_t count, loop_body *body,
                   void *context) {
    size_t helpers = pool ? start_helpers(pool, threads) : 0;
    if (!helpers) {
        body(context, 0, 0, count);
        return;
    }
    pool->loop = (struct loop){body, context, count, (helpers + 1) * PARTS_A_THREAD};
    pool->next_part = 0;
    pool->working = helpers;
    for (size_t i = 0; i < helpers; i++)
        sem_post(&pool->helpers[i].woken);
    take_parts(pool);
    await(&pool->finished);
}

struct thread_pool *thread_pool_new(void) {
    struct thread_pool *pool = memory_new(1, sizeof *pool);
    /* More threads would use up a cgroup's quota, and the next kernel would be throttled. */
    pool->cores = host_core_count();
    sem_init(&pool->finished, 0, 0);
    return pool;
}

void thread_pool_free(struct thread_pool *pool) {
    if (!pool)
        return;
    pool->loop.body = NULL;
    for (size_t i = 0; i < pool->helper_count; i++)
        sem_post(&pool->helpers[i].woken);
    for (size_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    free(pool);
}

size_t thread_pool_thread_count(const struct thread_pool *pool) {
    return pool ? pool->helper_count : 0;
}

void thread_pool_for(struct thread_pool *pool, size_t count, size_t item_bytes, loop_body *body,
                     void *context) {
    spread(pool, count * item_bytes / BYTES_WORTH_WAKING, count, body, context);
}

void parallel_for(size_t count, loop_body *body, void *context) {
    size_t threads = count / ITEMS_WORTH_A_START;
    struct thread_pool *pool = threads > 1 ? thread_pool_new() : NULL;
    spread(pool, threads, count, body, context);
    thread_pool_free(pool);
}

enum { HASH_BLOCK_BYTES = 64 << 10 };

struct hash_job {
    const unsigned char *bytes;
    size_t size;
    _Atomic uint64_t sum;
};

static void hash_part(void *context, size_t part, size_t start, size_t end) {
    (void)part;
    struct hash_job *hash_job = context;
    for (size_t block = start; block < end; block++) {
        size_t at = block * HASH_BLOCK_BYTES, left = hash_job->size - at;
        hash_job->sum += hash_bytes(block, hash_job->bytes + at,
                                    left < HASH_BLOCK_BYTES ? left : HASH_BLOCK_BYTES);
    }
}

uint64_t thread_pool_hash(struct thread_pool *pool, const void *bytes, size_t size) {
    struct hash_job hash_job = {bytes, size, 0};
    thread_pool_for(pool, size / HASH_BLOCK_BYTES + 1, HASH_BLOCK_BYTES, hash_part, &hash_job);
    return hash_job.sum;
}
