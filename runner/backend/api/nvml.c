#include "backend/api/nvml.h"

#include "backend/api/dynlib.h"

/* Throttled means a power cap, or a slowdown for heat or power. Idling and the user's own settings
 * do not count. */
enum { NVML_THROTTLED = 0x4 | 0x8 | 0x20 | 0x40 | 0x80, NVML_INSUFFICIENT_SIZE = 7 };

/* Declared here because a toolkit may lack nvml.h. Each function returns 0 for success. */
static struct {
    int (*init)(void);
    int (*find)(const char *uuid, void **gpu);
    int (*throttle_reasons)(void *gpu, unsigned long long *reasons);
    int (*processes)(void *gpu, unsigned *count, void *list);
    int (*energy)(void *gpu, unsigned long long *millijoules);
} nvml;

/* By UUID, since NVML's numbering ignores CUDA_VISIBLE_DEVICES. */
static void *find(const char *uuid) {
    static const char *const files[] = {"libnvidia-ml.so.1"};
    static const char *const names[] = {
        "nvmlInit_v2", "nvmlDeviceGetHandleByUUID", "nvmlDeviceGetCurrentClocksThrottleReasons",
        "nvmlDeviceGetComputeRunningProcesses_v2", "nvmlDeviceGetTotalEnergyConsumption"};
    struct failure unused;
    void *gpu = NULL;
    bool found = uuid && dynlib_load(STRINGS(files), STRINGS(names), &nvml, &unused) &&
                 nvml.init() == 0 && nvml.find(uuid, &gpu) == 0;
    return found ? gpu : NULL;
}

static unsigned read_warnings(void *gpu, unsigned own_processes) {
    unsigned long long reasons = 0, list[64][4];
    unsigned count = COUNT_OF(list), warnings = 0;
    if (nvml.throttle_reasons(gpu, &reasons) == 0 && (reasons & NVML_THROTTLED))
        warnings |= WARNING_BIT(WARNING_THROTTLED);
    /* Processes are only counted, since NVML's process ids are not those of a container. */
    int result = nvml.processes(gpu, &count, list);
    if ((result == 0 && count > own_processes) || result == NVML_INSUFFICIENT_SIZE)
        warnings |= WARNING_BIT(WARNING_BUSY_DEVICE);
    return warnings;
}

static bool read_energy(void *gpu, unsigned long long *millijoules) {
    return nvml.energy(gpu, millijoules) == 0;
}

const struct gpu_monitor nvml_monitor = {find, read_warnings, read_energy};
