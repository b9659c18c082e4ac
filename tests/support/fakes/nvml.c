// Stands in for libnvidia-ml.so.1, with GPUs whose UUIDs say what state they are in. The
// first GPU of the stand-in CUDA driver is like the one that $FAKE_NVML_GPU names.
#include <stdlib.h>
#include <string.h>

enum { NOT_SUPPORTED = 3, NO_PERMISSION = 4, NOT_FOUND = 6 };
enum { CLOCKS_IDLE = 0x1, CLOCKS_TOO_HOT = 0x40 };

static struct gpu {
    const char *uuid;
    unsigned long long clock_reasons;
    unsigned processes, mps_clients, graphics_processes;
    int listing_error;
    unsigned graphics_id; /* of the one such process; those that compute have the id 0 */
} gpus[] = {
    {"GPU-hot", CLOCKS_TOO_HOT, 1},
    {"GPU-idle", CLOCKS_IDLE, 0},
    {"GPU-one-process", 0, 1},
    {"GPU-two-processes", 0, 2},
    {"GPU-one-mps-client", 0, 1, 1},
    {"GPU-two-mps-clients", 0, 1, 2},
    {"GPU-desktop", 0, 1, 0, 1, .graphics_id = 7},
    {"GPU-vulkan", 0, 1, 0, 1},
    {"MIG-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0", 0, 2},
    {"GPU-secret", .listing_error = NO_PERMISSION},
};

// The test adds to this. While it is 0, there is no such counter.
unsigned long long fake_millijoules;

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, struct gpu **gpu) {
    const char *alias = getenv("FAKE_NVML_GPU");
    if (alias && strcmp(uuid, "GPU-11111111-1111-1111-1111-111111111111") == 0)
        uuid = alias;
    for (*gpu = gpus; *gpu < gpus + sizeof gpus / sizeof *gpus; ++*gpu)
        if (strcmp((*gpu)->uuid, uuid) == 0)
            return 0;
    return NOT_FOUND;
}

int nvmlDeviceGetCurrentClocksEventReasons(struct gpu *gpu, unsigned long long *reasons) {
    *reasons = gpu->clock_reasons;
    return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v2(struct gpu *gpu, unsigned *count, void *list) {
    (void)list;
    *count = gpu->processes;
    return gpu->listing_error;
}

int nvmlDeviceGetMPSComputeRunningProcesses_v2(struct gpu *gpu, unsigned *count, void *list) {
    (void)list;
    *count = gpu->mps_clients;
    return gpu->listing_error;
}

int nvmlDeviceGetGraphicsRunningProcesses_v2(struct gpu *gpu, unsigned *count, void *list) {
    *(unsigned *)list = gpu->graphics_id;
    *count = gpu->graphics_processes;
    return gpu->listing_error;
}

int nvmlDeviceGetClockInfo(struct gpu *gpu, int which, unsigned *mhz) {
    *mhz = gpu->clock_reasons == CLOCKS_TOO_HOT ? 900 : 1980;
    return which == 1 ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetTemperature(struct gpu *gpu, int sensor, unsigned *celsius) {
    *celsius = gpu->clock_reasons == CLOCKS_TOO_HOT ? 91 : 40;
    return sensor == 0 ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetTotalEnergyConsumption(struct gpu *gpu, unsigned long long *millijoules) {
    (void)gpu;
    *millijoules = fake_millijoules;
    return fake_millijoules ? 0 : NOT_SUPPORTED;
}
