#include "job/measurement.h"

#include <math.h>
#include <string.h>

const char *const metric_names[] = {
    [METRIC_COMPILE_MS] = "compile_ms",
    [METRIC_UPLOAD_MS] = "upload_ms",
    [METRIC_DOWNLOAD_MS] = "download_ms",
    [METRIC_REGISTERS] = "registers",
    [METRIC_SHARED_BYTES] = "shared_bytes",
    [METRIC_LOCAL_BYTES] = "local_bytes",
    [METRIC_OCCUPANCY] = "occupancy",
    [METRIC_MAX_ERROR] = "max_error",
    [METRIC_SPILLED_BYTES] = "spilled_bytes",
    [METRIC_OCCUPANCY_BOUND] = "occupancy_bound",
    [METRIC_WAVES] = "waves",
    [METRIC_KERNEL_MAX_BLOCK] = "kernel_max_block",
    [METRIC_BLOCK_MULTIPLE] = "block_multiple",
    [METRIC_TICK_US] = "tick_us",
    [METRIC_FLOOR_US] = "floor_us",
    [METRIC_CALLS] = "calls",
    [METRIC_COMPARED_SHARE] = "compared_share",
    [METRIC_CODE] = "code",
    [METRIC_OUTPUT_HASH] = "output_hash",
    [METRIC_OUTPUT_SUM] = "output_sum",
    [METRIC_OUTPUT_SLACK] = "output_slack",
    [METRIC_INPUT_KIND] = "input_kind",
    [METRIC_INPUT_SEED] = "input_seed",
    [METRIC_SENSITIVITY] = "sensitivity",
    [METRIC_OTHER_VALUES] = "other_values",
    [METRIC_INPUT_SPIKED] = "input_spiked",
    [METRIC_CLOCK_MHZ] = "clock_mhz",
    [METRIC_TEMPERATURE_C] = "temperature_c",
    [METRIC_ELAPSED_MS] = "elapsed_ms",
    [METRIC_PIPELINE_MS] = "pipeline_ms",
};

const char *const ceiling_names[] = {
    [CEILING_MEMORY] = "gb_per_s",           [CEILING_FLOAT] = "float_gflop_per_s",
    [CEILING_DOUBLE] = "double_gflop_per_s", [CEILING_COPY] = "copy_gb_per_s",
    [CEILING_TENSOR] = "tensor_gflop_per_s",
};

void failure_record(struct failure *failure, enum status status, const char *format, ...) {
    struct failure fresh = {status, status == STATUS_CRASHED,
                            .reason = ""}; /* arguments may be in the old */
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
