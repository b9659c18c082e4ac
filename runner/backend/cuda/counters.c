/* Hardware counters, through CUPTI's range profiler. It cannot run beside CUPTI's tracing, so it is
 * for a process that times nothing. It leaves the clocks as they are. */
#include "backend/cuda/cuda.h"

#if !__has_include(<cupti_range_profiler.h>)

bool cuda_count(struct device *base, const struct counter_session *session,
                struct failure *failure) {
    (void)base, (void)failure;
    counter_session_give_up(session, "this ksweep was built with a CUDA Toolkit older than 12.6");
    return true;
}

#else

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include "backend/cuda/metrics.h"
#include "backend/cuda/toolkit.h"

/* clang-format off */
#define PROFILER_FUNCTIONS(X) \
    X(cuptiGetResultString) X(cuptiProfilerInitialize) X(cuptiDeviceGetChipName) \
    X(cuptiProfilerGetCounterAvailability) X(cuptiProfilerHostInitialize) \
    X(cuptiProfilerHostConfigAddMetrics) X(cuptiProfilerHostGetConfigImageSize) \
    X(cuptiProfilerHostGetConfigImage) X(cuptiProfilerHostEvaluateToGpuValues) \
    X(cuptiRangeProfilerEnable) X(cuptiRangeProfilerDisable) X(cuptiRangeProfilerSetConfig) \
    X(cuptiRangeProfilerGetCounterDataSize) X(cuptiRangeProfilerCounterDataImageInitialize) \
    X(cuptiRangeProfilerStart) X(cuptiRangeProfilerStop) X(cuptiRangeProfilerPushRange) \
    X(cuptiRangeProfilerPopRange) X(cuptiRangeProfilerDecodeData)
/* clang-format on */

enum { MAX_PASSES = 1000 };

/* Set up once, since all of a run's cases name the same counters. */
struct profiler {
    struct {
        PROFILER_FUNCTIONS(DYNLIB_MEMBER)
    } api;
    struct arena *arena;
    const char *error; /* why it is of no use, or NULL */
    CUpti_Profiler_Host_Object *host;
    LIST(struct cupti_metric) chosen; /* for each of the session's counters */
    string_list metrics;
    uint8_t *config;
    size_t config_size;
};

/* Declares a call's parameters, which start with their own size. */
#define PARAMETERS(type, name, ...) type name = {type##_STRUCT_SIZE, NULL, __VA_ARGS__}
/* Makes the call, where `profiler` is in scope. */
#define TRY(function, parameters)                                                                  \
    succeeded(profiler, profiler->api.function(&(parameters)), #function)

static bool succeeded(struct profiler *profiler, CUptiResult result, const char *function) {
    const char *text = "an unknown error";
    if (result == CUPTI_SUCCESS)
        return true;
    profiler->api.cuptiGetResultString(result, &text);
    if (!profiler->error)
        profiler->error =
            result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
                ? "this user may not read the GPU's counters; an administrator can allow it with "
                  "the driver's option NVreg_RestrictProfilingToAdminUsers=0"
                : arena_format(profiler->arena, "CUPTI cannot profile here (%s gave %s)", function,
                               text);
    return false;
}

static bool start_host(struct profiler *profiler, const struct cuda_device *device,
                       const struct counter_session *session) {
    PARAMETERS(CUpti_Profiler_Initialize_Params, start, );
    PARAMETERS(CUpti_Device_GetChipName_Params, chip, .deviceIndex = (size_t)device->handle);
    PARAMETERS(CUpti_Profiler_GetCounterAvailability_Params, available, .ctx = device->context);
    if (!TRY(cuptiProfilerInitialize, start) || !TRY(cuptiDeviceGetChipName, chip) ||
        !TRY(cuptiProfilerGetCounterAvailability, available))
        return false;
    available.pCounterAvailabilityImage =
        arena_new(profiler->arena, available.counterAvailabilityImageSize, 1);
    PARAMETERS(CUpti_Profiler_Host_Initialize_Params, host,
               .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip.pChipName,
               .pCounterAvailabilityImage = available.pCounterAvailabilityImage);
    if (!TRY(cuptiProfilerGetCounterAvailability, available))
        return false;
    EACH(counter, session->counters)
        LIST_ADD(profiler->arena, profiler->chosen,
                 metric_on_chip(arena_string(profiler->arena, (*counter)->name), chip.pChipName,
                                available.pCounterAvailabilityImage));
    bool ok = TRY(cuptiProfilerHostInitialize, host);
    profiler->host = host.pHostObject;
    return ok;
}

static bool add_metric(struct profiler *profiler, const char *name) {
    PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params, add, profiler->host, &name, 1);
    strings_add_once(profiler->arena, &profiler->metrics, name);
    return TRY(cuptiProfilerHostConfigAddMetrics, add);
}

static bool configure(struct profiler *profiler) {
    EACH(metric, profiler->chosen)
        if (metric->name && (!add_metric(profiler, metric->name) ||
                             (metric->divisor && !add_metric(profiler, metric->divisor))))
            return false;
    PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params, size, .pHostObject = profiler->host);
    if (!profiler->metrics.count || !TRY(cuptiProfilerHostGetConfigImageSize, size))
        return false;
    profiler->config_size = size.configImageSize;
    profiler->config = arena_new(profiler->arena, size.configImageSize, 1);
    PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params, image, .pHostObject = profiler->host,
               .configImageSize = profiler->config_size, .pConfigImage = profiler->config);
    return TRY(cuptiProfilerHostGetConfigImage, image);
}

static struct profiler *profiler_new(struct cuda_device *device,
                                     const struct counter_session *session) {
    static const char *const names[] = {PROFILER_FUNCTIONS(DYNLIB_NAME)};
    struct profiler *profiler = arena_new(&device->base.arena, 1, sizeof *profiler);
    profiler->arena = &device->base.arena;
    if (!toolkit_load(TOOLKIT_PROFILER, STRINGS(names), &profiler->api))
        profiler->error =
            "counters need the CUPTI library of CUDA 12.6 or later, which is not installed";
    else if (start_host(profiler, device, session))
        configure(profiler);
    return profiler;
}

/* The counters of one case. */
struct case_profile {
    struct profiler *profiler;
    const struct counter_session *session;
    CUpti_RangeProfiler_Object *object;
    uint8_t *data;
    size_t data_size;
};

/* A lone kernel is a range by itself, so that the wait for it is no part of what is counted. */
static bool begin(struct case_profile *profile) {
    struct profiler *profiler = profile->profiler;
    PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params, size, profile->object,
               profiler->metrics.items, profiler->metrics.count, .maxNumOfRanges = 1,
               .maxNumRangeTreeNodes = 1);
    if (!TRY(cuptiRangeProfilerGetCounterDataSize, size))
        return false;
    profile->data_size = size.counterDataSize;
    profile->data = arena_new(profile->session->arena, profile->data_size, 1);
    PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, data, profile->object,
               profile->data_size, profile->data);
    PARAMETERS(CUpti_RangeProfiler_SetConfig_Params, config, profile->object, profiler->config_size,
               profiler->config, profile->data_size, profile->data,
               .range = profile->session->is_sequence ? CUPTI_UserRange : CUPTI_AutoRange,
               .replayMode = CUPTI_UserReplay, .maxRangesPerPass = 1, .numNestingLevels = 1,
               .minNestingLevel = 1, .targetNestingLevel = 1);
    return TRY(cuptiRangeProfilerCounterDataImageInitialize, data) &&
           TRY(cuptiRangeProfilerSetConfig, config);
}

/* Fails only if the job does. CUPTI's own trouble stays with the profiler. */
static bool run_pass(struct case_profile *profile, bool *is_last, struct failure *failure) {
    struct profiler *profiler = profile->profiler;
    const struct counter_session *session = profile->session;
    PARAMETERS(CUpti_RangeProfiler_Start_Params, start, profile->object);
    PARAMETERS(CUpti_RangeProfiler_PushRange_Params, push, profile->object, "sample");
    PARAMETERS(CUpti_RangeProfiler_PopRange_Params, pop, profile->object);
    PARAMETERS(CUpti_RangeProfiler_Stop_Params, stop, .pRangeProfilerObject = profile->object);
    if (!session->reset(session->job, failure))
        return false;
    if (!TRY(cuptiRangeProfilerStart, start) ||
        (session->is_sequence && !TRY(cuptiRangeProfilerPushRange, push)))
        return true;
    bool ok = session->launch(session->job, failure);
    if (session->is_sequence)
        TRY(cuptiRangeProfilerPopRange, pop);
    *is_last = TRY(cuptiRangeProfilerStop, stop) && stop.isAllPassSubmitted;
    return ok && session->check(session->job, failure);
}

static void evaluate(struct case_profile *profile) {
    struct profiler *profiler = profile->profiler;
    double *values = arena_new(profile->session->arena, profiler->metrics.count, sizeof *values);
    PARAMETERS(CUpti_RangeProfiler_DecodeData_Params, decode,
               .pRangeProfilerObject = profile->object);
    PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params, read, profiler->host, profile->data,
               profile->data_size, 0, profiler->metrics.items, profiler->metrics.count, values);
    if (!TRY(cuptiRangeProfilerDecodeData, decode) ||
        !TRY(cuptiProfilerHostEvaluateToGpuValues, read))
        return;
    EACH(counter, profile->session->counters) {
        struct cupti_metric metric =
            profiler->chosen.items[counter - profile->session->counters.items];
        int dividend = strings_find(profiler->metrics, metric.name),
            divisor = strings_find(profiler->metrics, metric.divisor);
        if (dividend < 0 || (metric.divisor && divisor < 0))
            continue;
        if (!metric.divisor)
            (*counter)->reading = values[dividend] * metric.scale;
        else if (values[dividend] > 0 &&
                 values[divisor] > 0) /* the driver's copies count only below */
            (*counter)->reading = values[dividend] / values[divisor];
        else
            (*counter)->absence = "where no kernel makes such an access";
    }
}

static bool profile_case(struct cuda_device *device, const struct counter_session *session,
                         struct failure *failure) {
    struct profiler *profiler = device->profiler;
    PARAMETERS(CUpti_RangeProfiler_Enable_Params, enable, .ctx = device->context);
    if (!TRY(cuptiRangeProfilerEnable, enable))
        return true;
    struct case_profile profile = {profiler, session, .object = enable.pRangeProfilerObject};
    bool ok = true, is_done = false;
    begin(&profile);
    for (int pass = 0; ok && !is_done && !profiler->error && pass < MAX_PASSES; pass++)
        ok = run_pass(&profile, &is_done, failure);
    if (ok && is_done)
        evaluate(&profile);
    PARAMETERS(CUpti_RangeProfiler_Disable_Params, disable, profile.object);
    TRY(cuptiRangeProfilerDisable, disable);
    return ok;
}

bool cuda_count(struct device *base, const struct counter_session *session,
                struct failure *failure) {
    struct cuda_device *device = (struct cuda_device *)base;
    EACH(counter, session->counters)
        if (!metric_exists_on_gpus((*counter)->name))
            (*counter)->absence = "only on a CPU";
    if (!device->profiler)
        device->profiler = profiler_new(device, session);
    const struct profiler *profiler = device->profiler;
    bool ok = profiler->error || !profiler->metrics.count || profile_case(device, session, failure);
    counter_session_give_up(
        session, profiler->error ? profiler->error
                                 : "this GPU has no such metric; 'ncu --query-metrics-mode all' "
                                   "lists those that it has");
    return ok;
}

#endif
