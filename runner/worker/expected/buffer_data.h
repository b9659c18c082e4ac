/* What one buffer holds before a launch on one input, and what it must hold afterwards. */
#pragma once

#include "backend/api/backend.h"
#include "base/file.h"
#include "worker/expected/compare.h"

/* Poisons and guards take turns with so many patterns. */
enum { PATTERN_COUNT = 3 };

/* The byte that fills an output in that turn. As a real, it is NaN, then hugely negative, then
 * hugely positive: a kernel that takes a minimum or maximum with it cannot pass all three. */
unsigned char poison_byte(enum dtype type, unsigned pattern);

/* The same for memory that a kernel has to itself. Its NaN is another, so that an output which it
 * spoils does not read as unwritten. */
uint32_t private_poison(unsigned pattern);

/* All of a buffer's elements. */
struct initial_elements {
    struct memory memory;  /* unmapped if there is no such image */
    struct memory *device; /* a copy, or NULL */
};

struct buffer_data {
    uint64_t key;
    enum check check;
    bool is_restored; /* a launch can change the initial elements */
    /* The first holds the initial elements. An output has one for each turn whose poison might be
     * the right value of some elements: those have the next turn's. */
    struct initial_elements initial[PATTERN_COUNT];

    struct file_view expected_file, sensitivity_file;
    struct expected expected; /* its values are NULL if none are expected */
    size_t compared;          /* elements */
    bool has_finite_value, is_loose;
    bool may_cancel; /* the sensitivity, which it lacks, could excuse a miss */
    double outliers;
    bool has_any_order;
    void *sorted; /* the compared values in order, once an output in any order has needed them */

    /* Of the last elements that passed the host's check. Hashing the buffer reads half as much as
     * comparing it, and most kernels give the same bits each time. */
    uint64_t passed_hash;
    double passed_error;

    /* Copies for checks on the device; NULL where the host checks. */
    struct memory *device_values, *device_mask;
    double upload_ms, download_ms;
};

/* Makes the host's part for buffer `position` of the job's input. `first` is the same buffer's on
 * the first input, or NULL if this is that. Release it even if this fails. */
bool buffer_data_init(struct buffer_data *data, const struct job *job, size_t input,
                      size_t position, const struct buffer_data *first, struct failure *failure);
void buffer_data_release(struct buffer_data *data);

static inline unsigned char *buffer_data_initial(const struct buffer_data *data) {
    return data->initial[0].memory.host;
}

/* Gives an element of an output's image its other poison. */
void buffer_data_swap_poison(struct buffer_data *data, unsigned pattern, size_t index);

/* Zeroed memory on the host, without guards. pages_unmap frees it. */
bool host_memory_map(struct memory *memory, size_t size, struct failure *failure);
