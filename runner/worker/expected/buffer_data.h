/* One buffer's data for one input: its elements before a launch, and those expected after it. */
#pragma once

#include "backend/api/device.h"
#include "base/file.h"
#include "worker/expected/compare.h"

/* Poisons and guards cycle through this many patterns. */
enum { PATTERN_COUNT = 3 };

/* The byte that fills an output before a launch. As a real, the patterns read as NaN, hugely
 * negative and hugely positive, so a minimum or maximum that includes one cannot pass all three. */
unsigned char poison_byte(enum dtype type, unsigned pattern);

/* The word that fills stacks and shared memory. Its NaN differs from that of an output's poison, so
 * that an output which it spoils is not reported as unwritten. */
uint32_t private_poison(unsigned pattern);

/* All of a buffer's elements before a launch. */
struct initial_data {
    struct memory memory;  /* unmapped if they are not needed */
    struct memory *device; /* a copy, or NULL */
};

struct buffer_data {
    uint64_t key;
    enum check check;
    bool is_restored; /* a launch can change the initial elements */
    /* An input uses only the first. An output uses one for each pattern whose poison might be the
     * right value of some elements; those elements get the next pattern's poison. */
    struct initial_data initial[PATTERN_COUNT];

    struct file_view expected_file, sensitivity_file;
    struct expected expected; /* `values` is NULL if there are none */
    size_t compared;          /* how many elements are compared */
    bool has_finite_value, is_loose;
    bool may_cancel; /* the reference's sensitivity is missing, and could excuse a miss */
    double outliers;
    bool has_any_order;
    void *sorted; /* the compared values in order, once an output in any order has needed them */

    /* The hash and error of the last elements that passed the host's check. Hashing reads half as
     * much as comparing, and most kernels give the same bits each time. */
    uint64_t passed_hash;
    double passed_error;

    /* Copies for checks on the device; NULL where the host checks. */
    struct memory *device_values, *device_mask;
    double upload_ms, download_ms;
};

/* Makes the host's data for buffer `position` on that input. `first` is the same buffer's data on
 * the first input, or NULL if `input` is the first. Release the data even if this fails. */
bool buffer_data_init(struct buffer_data *data, const struct job *job, size_t input,
                      size_t position, const struct buffer_data *first, struct failure *failure);
void buffer_data_release(struct buffer_data *data);

static inline unsigned char *buffer_data_initial(const struct buffer_data *data) {
    return data->initial[0].memory.host;
}

/* Switches one element of an output between this pattern's poison and the next one's. */
void buffer_data_swap_poison(struct buffer_data *data, unsigned pattern, size_t index);

/* Maps zeroed host memory without guards. pages_unmap frees it. */
bool host_memory_map(struct memory *memory, size_t size, struct failure *failure);
