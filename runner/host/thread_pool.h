/* Long loops over buffers, spread over the cores. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PARALLEL_PARTS = 64 };

/* Is called for consecutive ranges that cover a loop, with `part` counting from 0 and below
 * PARALLEL_PARTS. A short loop is one part, on the calling thread. */
typedef void loop_body(void *context, size_t part, size_t start, size_t end);

/* No thread outlives the call. */
void parallel_for(size_t count, loop_body *body, void *context);

/* Threads for loops that come too often to start new ones for each. They start when first needed,
 * and between loops they sleep: none spins, so they take nothing from a kernel that is timed. */
struct thread_pool;

struct thread_pool *thread_pool_new(void);
void thread_pool_free(struct thread_pool *pool);                 /* may be NULL */
size_t thread_pool_thread_count(const struct thread_pool *pool); /* that it has started */
/* For a loop that mostly moves memory, `item_bytes` an item. Without a gang it is one part. */
void thread_pool_for(struct thread_pool *pool, size_t count, size_t item_bytes, loop_body *body,
                     void *context);
/* The same with any gang, or none. */
uint64_t thread_pool_hash(struct thread_pool *pool, const void *bytes, size_t size);
