/* Spreads long loops over buffers across the cores. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PARALLEL_PARTS = 64 };

/* A loop's body is called for consecutive ranges that cover the loop. `part` counts from 0 and
 * stays below PARALLEL_PARTS. A short loop is one part, on the calling thread. */
typedef void loop_body(void *context, size_t part, size_t start, size_t end);

/* Runs a loop on new threads, which end before it returns. */
void parallel_for(size_t count, loop_body *body, void *context);

/* A pool keeps threads for frequent loops. They start when first needed, and sleep between loops.
 * None spins, so they take no time from a kernel that is being timed. */
struct thread_pool;

struct thread_pool *thread_pool_new(void);
void thread_pool_free(struct thread_pool *pool);                 /* may be NULL */
size_t thread_pool_thread_count(const struct thread_pool *pool); /* that it has started */
/* Runs a loop that mostly moves memory, `item_bytes` per item. With a NULL pool it is one part. */
void thread_pool_for(struct thread_pool *pool, size_t count, size_t item_bytes, loop_body *body,
                     void *context);
/* Hashes in parallel. The result is the same with any pool, or with NULL. */
uint64_t thread_pool_hash(struct thread_pool *pool, const void *bytes, size_t size);
