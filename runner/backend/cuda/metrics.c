#include "backend/cuda/metrics.h"

/* CUPTI's own coalescing ratio is not used: on an H100 it read 100% for scattered stores. */
static const struct cupti_metric metrics[COUNTER_COUNT] = {
    [COUNTER_LOAD_COALESCING] = {"smsp__sass_data_bytes_mem_global_op_ld.sum", 1,
                                 "l1tex__t_bytes_pipe_lsu_mem_global_op_ld.sum"},
    [COUNTER_STORE_COALESCING] = {"smsp__sass_data_bytes_mem_global_op_st.sum", 1,
                                  "l1tex__t_bytes_pipe_lsu_mem_global_op_st.sum"},
    [COUNTER_BANK_CONFLICTS] = {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", .scale = 1},
    [COUNTER_L1_HIT_RATE] = {"l1tex__t_sector_hit_rate.pct", .scale = 0.01},
    [COUNTER_L2_HIT_RATE] = {"lts__t_sector_hit_rate.pct", .scale = 0.01},
    [COUNTER_DRAM_READ_BYTES] = {"dram__bytes_read.sum", .scale = 1},
    [COUNTER_DRAM_WRITE_BYTES] = {"dram__bytes_write.sum", .scale = 1},
    [COUNTER_ACHIEVED_OCCUPANCY] = {"sm__warps_active.avg.pct_of_peak_sustained_active",
                                    .scale = 0.01},
    [COUNTER_CYCLES] = {"sm__cycles_active.max", .scale = 1},
    [COUNTER_INSTRUCTIONS] = {"smsp__inst_executed.sum", .scale = 1},
};

/* The names on consumer Blackwell chips. */
static const char *const other_names[COUNTER_COUNT] = {
    [COUNTER_DRAM_READ_BYTES] = "dram__bytes_op_read.sum",
    [COUNTER_DRAM_WRITE_BYTES] = "dram__bytes_op_write.sum",
};

static struct cupti_metric usual_metric(const char *counter) {
    enum counter_id id = counter_named(counter);
    return id < COUNTER_COUNT
               ? metrics[id]
               : (struct cupti_metric){id == COUNTER_GPU_METRIC ? counter : NULL, .scale = 1};
}

bool metric_exists_on_gpus(const char *counter) {
    return usual_metric(counter).name != NULL;
}

#if __has_include(<cupti_profiler_host.h>)

#include <cupti_profiler_host.h>

#include "backend/api/dynlib.h"
#include "backend/cuda/toolkit.h"
#include "base/text.h"

/* clang-format off */
#define HOST_FUNCTIONS(X) \
    X(cuptiProfilerHostInitialize) X(cuptiProfilerHostConfigAddMetrics) X(cuptiProfilerHostDeinitialize)
/* clang-format on */

/* Once CUPTI has refused a name, it refuses every later one. So each trial has its own object. */
static bool chip_has(const char *metric, const char *chip, const uint8_t *availability) {
    static const char *const names[] = {HOST_FUNCTIONS(DYNLIB_NAME)};
    struct {
        HOST_FUNCTIONS(DYNLIB_MEMBER)
    } api;
    CUpti_Profiler_Host_Initialize_Params host = {
        CUpti_Profiler_Host_Initialize_Params_STRUCT_SIZE,
        .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip,
        .pCounterAvailabilityImage = availability};
    if (!metric || !toolkit_load(TOOLKIT_PROFILER, STRINGS(names), &api) ||
        api.cuptiProfilerHostInitialize(&host) != CUPTI_SUCCESS)
        return false;
    bool has = api.cuptiProfilerHostConfigAddMetrics(&(CUpti_Profiler_Host_ConfigAddMetrics_Params){
                   CUpti_Profiler_Host_ConfigAddMetrics_Params_STRUCT_SIZE, NULL, host.pHostObject,
                   &metric, 1}) == CUPTI_SUCCESS;
    api.cuptiProfilerHostDeinitialize(&(CUpti_Profiler_Host_Deinitialize_Params){
        CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE, NULL, host.pHostObject});
    return has;
}

struct cupti_metric metric_on_chip(const char *counter, const char *chip,
                                   const uint8_t *availability) {
    struct cupti_metric metric = usual_metric(counter);
    enum counter_id id = counter_named(counter);
    if (chip_has(metric.name, chip, availability) &&
        (!metric.divisor || chip_has(metric.divisor, chip, availability)))
        return metric;
    metric.name = id < COUNTER_COUNT && chip_has(other_names[id], chip, availability)
                      ? other_names[id]
                      : NULL;
    return metric;
}

#endif
