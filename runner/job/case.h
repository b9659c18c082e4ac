/* A case as the plan describes it and the results keep it. */
#pragma once

#include "expr/value.h"
#include "job/column_names.h"
#include "job/measurement.h"

enum { CASE_ID_DIGITS = 12 };

/* A name that each case has a value for: variant, backend, device, a parameter, block and so on. */
struct parameter_column {
    const char *name;
    /* The axis that sets it, which is usually itself; NULL for a constant or a derived value. */
    const char *axis;
    bool is_hidden; /* expressions can use it, but it has no column in the CSV file */
    bool is_word;   /* always a string; false after reading a journal, which omits this */
    bool is_define;
    bool has_no_effect; /* a swept define that leaves some variant's code unchanged */
    string_list words;  /* all its string values in the file, even those not in this run */
};

typedef LIST(struct parameter_column) parameter_columns;

/* Every list of parameters starts with these. */
enum { PARAMETER_VARIANT, PARAMETER_BACKEND, PARAMETER_DEVICE };

enum work { WORK_BYTES, WORK_FLOPS, WORK_ITEMS, WORK_COUNT };

/* What a case is to the shard that lists it. Common ones are measured only to compare nodes. */
enum shard_role { SHARD_ROLE_OWN, SHARD_ROLE_COMMON, SHARD_ROLE_ELSEWHERE, SHARD_ROLE_COUNT };

/* A row is a case on a device. The low CASE_ID_DIGITS hex digits of its id are the case's id. The
 * higher digits are the device's position among the run's devices of that backend. */
static inline uint64_t row_id(uint64_t case_id, size_t device_set) {
    return case_id | (uint64_t)device_set << 4 * CASE_ID_DIGITS;
}

static inline size_t row_device_set(uint64_t id) {
    return id >> 4 * CASE_ID_DIGITS;
}

static inline uint64_t row_case(uint64_t id) {
    return id ^ row_id(0, row_device_set(id));
}

/* Where a search found a case. */
struct coordinates {
    unsigned round; /* from 1 */
    size_t space;
    LIST(uint64_t) positions; /* on each axis */
};

/* A case, as planned. */
struct case_summary {
    uint64_t id;              /* of its row */
    struct value *parameters; /* none where a name does not apply to the case */
    uint64_t problem;         /* equal for cases that compute the same thing */
    uint64_t series;          /* equal for cases that differ only in how much work they declare */
    double work[WORK_COUNT];
    double threads;  /* that share the work */
    double least_us; /* time to move the declared bytes; these three may be NaN */
    bool is_split;   /* between devices, or with the host; no one device's ceiling applies */
    enum shard_role shard_role;
    const struct coordinates *coordinates; /* NULL unless a search chose it */
    struct arithmetic arithmetic;
};
