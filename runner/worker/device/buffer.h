/* One buffer on the device, with its guards, and its data for each input of a job. */
#pragma once

#include "worker/expected/buffer_data.h"

struct device_buffer {
    struct device_context *context;
    struct arena arena;
    uint64_t key;
    struct buffer info;     /* only its name and role, and the type and count of its parts */
    struct buffer declared; /* only its name, type, count and shape in the present job */
    struct memory *memory, fetched;

    LIST(struct buffer_data *) owned;
    LIST(struct buffer_data *) of_input; /* by position; inputs may share them */
    struct buffer_data *current;         /* NULL until the memory holds any */
    const struct initial_data *initial;  /* what the last reset wrote, or NULL */
    unsigned char filler;                /* what the last reset wrote, if `initial` is NULL */
    size_t poison_miss; /* the element that failed and equalled its poison in the last check, or
                           SIZE_MAX */

    /* For each pattern, the bytes before the elements and then those behind them. */
    unsigned char *guards;
    struct memory *device_guards; /* NULL where the host checks */
    int guard_pattern;            /* the pattern that the memory holds, or -1 */
};

/* Buffers with equal keys can use the same device_buffer. */
uint64_t device_buffer_key(const struct buffer *info);
/* `with_copies` keeps the data on the device too, which can then reset and check by itself. */
struct device_buffer *device_buffer_new(struct device_context *context, const struct buffer *info,
                                        bool with_copies, struct failure *failure);
void device_buffer_free(struct device_buffer *buffer); /* may be NULL */
/* Makes the data of the job's buffer `position` for each input, and reuses what it can. */
bool device_buffer_stage(struct device_buffer *buffer, const struct job *job, size_t position,
                         struct failure *failure);

struct element_name {
    char text[200];
};

/* Names a part, which may lie outside the buffer: "y[7]", "y[7].imag", or "y[2, 1]" in a shape. */
struct element_name device_buffer_element(const struct device_buffer *buffer, ptrdiff_t index);

/* What messages count: "element", or "part" in a complex buffer. */
static inline const char *device_buffer_unit(const struct device_buffer *buffer) {
    return dtype_is_complex(buffer->declared.type) ? "part" : "element";
}

/* Where a pattern's guards start in `guards`. */
static inline size_t device_buffer_guard_offset(const struct device_buffer *buffer, int pattern) {
    return (size_t)pattern * (buffer->memory->front + buffer->memory->back);
}

bool device_buffer_set_guards(struct device_buffer *buffer, unsigned pattern,
                              struct failure *failure);

/* Sets `initial` and `filler` to what a reset with that pattern must write. */
void device_buffer_choose_reset(struct device_buffer *buffer, unsigned pattern);
/* Puts the initial elements, or the poison, in place. */
bool device_buffer_reset(struct device_buffer *buffer, unsigned pattern, struct failure *failure);
/* Whether an element of an output is as the last reset left it. */
bool device_buffer_is_poison(const struct device_buffer *buffer, const unsigned char *elements,
                             size_t index);
/* Updates the device's copy of the first initial elements, after the host has changed them. */
bool device_buffer_publish(struct device_buffer *buffer, struct failure *failure);

/* Returns the current elements, with the guards around them. The device must be idle. */
const unsigned char *device_buffer_fetch(struct device_buffer *buffer, struct failure *failure);
