#include "job/measurement.h"

#include <math.h>
#include <string.h>

const char *const metric_names[] = {
    "compile_ms",   "upload_ms",        "download_ms",    "registers",     "shared_bytes",
    "local_bytes",  "occupancy",        "max_error",      "spilled_bytes", "occupancy_bound",
    "waves",        "kernel_max_block", "block_multiple", "tick_us",       "floor_us",
    "calls",        "compared_share",   "code",           "output_hash",   "output_sum",
    "output_slack", "input_kind",       "input_seed",     "sensitivity",   "other_values",
    "input_spiked",
};

const char *const ceiling_names[] = {"gb_per_s", "float_gflop_per_s", "double_gflop_per_s",
                                     "copy_gb_per_s"};

void failure_record(struct failure *failure, enum status status, const char *format, ...) {
    struct failure fresh = {status, status == STATUS_CRASHED, ""}; /* arguments may be in the old */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.reason, sizeof fresh.reason, format, arguments);
    va_end(arguments);
    *failure = fresh;
}

void failure_explain(struct failure *failure, const char *format, ...) {
    size_t length = strlen(failure->reason);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->reason + length, sizeof failure->reason - length, format, arguments);
    va_end(arguments);
}

struct measurement measurement_new(enum status status, const char *reason) {
    struct measurement measurement = {.status = status, .reason = reason};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        measurement.metrics[metric] = NAN;
    return measurement;
}
