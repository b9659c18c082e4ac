/* The result of a job: samples, or the reason why there are none. */
#pragma once

#include <stdint.h>

#include "base/dtype.h"
#include "base/error.h"
#include "job/enums.h"

/* Why a case gets no time. It travels up as an error does. */
struct failure {
    enum status status;
    bool is_fatal;     /* the process's context is dead, or its memory cannot be trusted */
    bool is_transient; /* the machine may grant in one restart what it refuses in another */
    char reason[768];
};

PRINTF_LIKE(3)
void failure_record(struct failure *failure, enum status status, const char *format, ...);

/* Adds to the reason, and leaves the rest as it is. */
PRINTF_LIKE(2) void failure_explain(struct failure *failure, const char *format, ...);

/* Records a failure and is false, like error_set. A crash is fatal. */
#define failure_set(failure, status, ...)                                                          \
    (failure_record(failure, status, __VA_ARGS__), error_false())
/* The same for an error. One that blames the machine gives `pending` in place of the status. */
#define failure_from(failure, status, error)                                                       \
    failure_set(failure, (error)->blames_machine ? STATUS_PENDING : (status), "%s",                \
                (error)->message)

enum metric {
    METRIC_COMPILE_MS,
    METRIC_UPLOAD_MS,
    METRIC_DOWNLOAD_MS,
    METRIC_REGISTERS,
    METRIC_SHARED_BYTES,
    METRIC_LOCAL_BYTES,
    METRIC_OCCUPANCY,
    METRIC_MAX_ERROR,
    METRIC_SPILLED_BYTES,
    METRIC_OCCUPANCY_BOUND, /* an enum bound */
    METRIC_WAVES,
    METRIC_KERNEL_MAX_BLOCK,
    METRIC_BLOCK_MULTIPLE,
    METRIC_TICK_US,  /* the timer's step */
    METRIC_FLOOR_US, /* what the timer reads for no work */
    METRIC_CALLS,    /* averaged into each sample */
    METRIC_COMPARED_SHARE,
    METRIC_CODE, /* a hash of the case's machine code */
    /* For outputs without a reference: a hash of what must be equal between right cases, a weighted
       sum of the other elements, and by how much that sum may differ. */
    METRIC_OUTPUT_HASH,
    METRIC_OUTPUT_SUM,
    METRIC_OUTPUT_SLACK,
    /* The input on which a case failed, for a replay: the members of a struct draw. */
    METRIC_INPUT_KIND,
    METRIC_INPUT_SEED,
    METRIC_SENSITIVITY,
    METRIC_OTHER_VALUES,
    METRIC_INPUT_SPIKED,
    METRIC_CLOCK_MHZ, /* of a GPU's cores; this and the next are read just after the samples */
    METRIC_TEMPERATURE_C,
    METRIC_ELAPSED_MS,  /* in a search: how long the worker took, checks included */
    METRIC_PIPELINE_MS, /* a part of METRIC_COMPILE_MS */
    METRIC_COUNT,
};
extern const char *const metric_names[METRIC_COUNT];

/* Shortens a hash to the bits that the journal keeps of a number. */
static inline double metric_of_hash(uint64_t hash) {
    return (double)(hash >> 16);
}

/* What a worker lacked to judge a case. The supervisor provides it, and runs the case again. */
enum need {
    NEED_NOTHING,
    NEED_SENSITIVITY,   /* the case missed its tolerance where cancellation may be the cause */
    NEED_UNSEEN_INPUT,  /* the case was slow on the second input, which may be more work */
    NEED_UNSEEN_INPUTS, /* the case was slow on an input like the first */
};

/* A step's operations, each timed alone, and added up. */
struct step_time {
    const char *name;
    enum operation_kind kind;
    unsigned count;
    double time_us;
};
/* A device's best rates. On a CPU, that of a plain copy can be half of CEILING_MEMORY. */
enum ceiling_kind {
    CEILING_MEMORY,
    CEILING_FLOAT,
    CEILING_DOUBLE,
    CEILING_COPY,
    CEILING_TENSOR, /* for one type, and only if a case asks for it */
    CEILING_COUNT,
};
extern const char *const ceiling_names[CEILING_COUNT];

/* The arithmetic whose ceiling a case's flops are set against. */
struct arithmetic {
    enum dtype type; /* float or double, unless the tensor cores do it */
    bool is_tensor;
};

/* One case in one restart. */
struct measurement {
    enum status status;
    const char *reason;
    enum timer timer;
    number_list times_us;
    LIST(struct step_time) steps;
    unsigned warnings;
    double metrics[METRIC_COUNT]; /* NaN where unknown */
    enum need need;
    bool is_transient; /* as in its failure */
    /* For a job that takes no times: one value for each observed name, or for each ceiling. The
     * notes explain any NaN. A setup or reference gives its count of values that are not finite. */
    number_list readings;
    string_list notes;
};

struct measurement measurement_new(enum status status, const char *reason);
