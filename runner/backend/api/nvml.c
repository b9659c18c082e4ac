#include "backend/api/nvml.h"

#include "backend/api/dynlib.h"
#include "base/text.h"

void nvml_init(struct nvml *nvml, const char *uuid) {
    static const char *const files[] = {"libnvidia-ml.so.1"};
    static const char *const names[] = {
        "nvmlInit_v2", "nvmlDeviceGetHandleByUUID", "nvmlDeviceGetCurrentClocksThrottleReasons",
        "nvmlDeviceGetComputeRunningProcesses_v2", "nvmlDeviceGetTotalEnergyConsumption"};
    struct failure unused;
    if (!uuid || !library_load(STRINGS(files), STRINGS(names), &nvml->api, &unused) ||
        nvml->api.init() || nvml->api.find(uuid, &nvml->gpu))
        nvml->gpu = NULL;
}
