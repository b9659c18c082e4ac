/* One buffer on the device, with its guards, and its contents for each input of a job. */
#pragma once

#include "worker/expected/buffer_data.h"

struct device_context;

struct device_buffer {
    struct arena arena;
    uint64_t key;
    struct buffer info; /* only its name, type, count and role */
    struct memory *memory, fetched;

    LIST(struct buffer_data *) owned;
    LIST(struct buffer_data *) of_input; /* by position; inputs may share them */
    struct buffer_data *current;         /* NULL until the memory holds any */
    const struct initial_elements
        *initial;         /* that the last reset put in place; or NULL, and then ... */
    unsigned char filler; /* ... it filled the buffer with this */
    size_t poison_miss;   /* see outputs.c */

    /* For each turn, the bytes before the elements and then those behind them. */
    unsigned char *guards;
    struct memory *device_guards; /* NULL where the host checks */
    int guard_pattern;            /* that the memory holds, or -1 */
};

/* Equal for buffers that one slot can serve. */
uint64_t device_buffer_key(const struct buffer *info);
/* `with_copies` keeps copies on the device, so that it can do the resets and the checks. */
struct device_buffer *device_buffer_new(struct device_context *context, const struct buffer *info,
                                        bool with_copies, struct failure *failure);
void device_buffer_free(struct device_context *context,
                        struct device_buffer *buffer); /* may be NULL */
/* Gives it the contents of that buffer of the job, for each input, keeping any that it has. */
bool device_buffer_stage(struct device_context *context, struct device_buffer *buffer,
                         const struct job *job, size_t position, struct failure *failure);

/* Where a turn's guards start in `guards`. */
static inline size_t device_buffer_guard_offset(const struct device_buffer *buffer, int pattern) {
    return (size_t)pattern * (buffer->memory->front + buffer->memory->back);
}

bool device_buffer_set_guards(struct device_context *context, struct device_buffer *buffer,
                              unsigned pattern, struct failure *failure);

/* Chooses what a reset in that turn puts in place: sets `image` and `filler`. */
void device_buffer_choose_reset(struct device_buffer *buffer, unsigned pattern);
/* Puts the initial elements, or the poison, in place. */
bool device_buffer_reset(struct device_context *context, struct device_buffer *buffer,
                         unsigned pattern, struct failure *failure);
/* Whether an element of an output is as the last reset left it. */
bool device_buffer_is_poison(const struct device_buffer *buffer, const unsigned char *elements,
                             size_t index);
/* Tells the device that the host has changed the image. */
bool device_buffer_publish(struct device_context *context, struct device_buffer *buffer,
                           struct failure *failure);

/* The elements as they are now, with the guards around them. The device must be idle. */
const unsigned char *device_buffer_fetch(struct device_context *context,
                                         struct device_buffer *buffer, struct failure *failure);
