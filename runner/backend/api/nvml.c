#include "backend/api/nvml.h"

#include <math.h>
#include <string.h>

#include "backend/api/dynlib.h"
#include "base/text.h"

/* Throttled means a power cap, or a slowdown for heat or power. Idling and the user's own settings
 * do not count. */
enum { NVML_THROTTLED = 0x4 | 0x8 | 0x20 | 0x40 | 0x80 };
enum { NVML_INSUFFICIENT_SIZE = 7, NVML_CLOCK_SM = 1, NVML_TEMPERATURE_GPU = 0 };

/* Declared here because a toolkit may lack nvml.h. Each function returns 0 for success. Drivers add
 * and retire functions, so all but the first two may be NULL. */
static struct {
    int (*init)(void);
    int (*find)(const char *uuid, void **gpu);
    int (*clock_reasons[2])(void *gpu, unsigned long long *reasons); /* the newer name first */
    int (*processes)(void *gpu, unsigned *count, void *list);
    int (*mps_clients)(void *gpu, unsigned *count, void *list);
    int (*graphics_processes)(void *gpu, unsigned *count, void *list);
    int (*energy)(void *gpu, unsigned long long *millijoules);
    int (*clock)(void *gpu, int which, unsigned *mhz);
    int (*temperature)(void *gpu, int sensor, unsigned *celsius);
} nvml;

static const char *const function_names[] = {
    "nvmlInit_v2",
    "nvmlDeviceGetHandleByUUID",
    DYNLIB_OPTIONAL "nvmlDeviceGetCurrentClocksEventReasons",
    DYNLIB_OPTIONAL "nvmlDeviceGetCurrentClocksThrottleReasons",
    DYNLIB_OPTIONAL "nvmlDeviceGetComputeRunningProcesses_v2",
    DYNLIB_OPTIONAL "nvmlDeviceGetMPSComputeRunningProcesses_v2",
    DYNLIB_OPTIONAL "nvmlDeviceGetGraphicsRunningProcesses_v2",
    DYNLIB_OPTIONAL "nvmlDeviceGetTotalEnergyConsumption",
    DYNLIB_OPTIONAL "nvmlDeviceGetClockInfo",
    DYNLIB_OPTIONAL "nvmlDeviceGetTemperature",
};

/* By UUID, since NVML's numbering ignores CUDA_VISIBLE_DEVICES. That of a MIG instance starts with
 * MIG in place of GPU. */
static void *find(const char *uuid) {
    static const char *const files[] = {"libnvidia-ml.so.1"};
    struct failure unused;
    void *gpu = NULL;
    char as_mig[64];
    snprintf(as_mig, sizeof as_mig, "MIG%s", uuid ? uuid + strlen("GPU") : "");
    bool found = uuid && dynlib_load(STRINGS(files), STRINGS(function_names), &nvml, &unused) &&
                 nvml.init() == 0 && (nvml.find(uuid, &gpu) == 0 || nvml.find(as_mig, &gpu) == 0);
    return found ? gpu : NULL;
}

struct processes {
    int count; /* -1 if NVML does not tell */
    struct {
        unsigned id;
        unsigned long long memory;
        unsigned instances[2];
    } items[64];
};

/* The ids are not those of a container, so they cannot show which process is this one. */
static struct processes list_processes(int (*list)(void *, unsigned *, void *), void *gpu) {
    struct processes found = {0};
    unsigned count = COUNT_OF(found.items);
    int result = list ? list(gpu, &count, found.items) : -1;
    found.count = result == NVML_INSUFFICIENT_SIZE ? (int)COUNT_OF(found.items)
                  : result == 0                    ? (int)count
                                                   : -1;
    return found;
}

/* A process that uses Vulkan is listed for graphics, and may be listed for computing too. */
static int count_only_graphics(void *gpu, const struct processes *computing) {
    struct processes graphics = list_processes(nvml.graphics_processes, gpu);
    int count = 0;
    for (int i = 0; i < graphics.count; i++) {
        int same = 0;
        while (same < computing->count && computing->items[same].id != graphics.items[i].id)
            same++;
        count += same >= computing->count;
    }
    return count;
}

static double read_number(int (*read)(void *, int, unsigned *), void *gpu, int which) {
    unsigned number;
    return read && read(gpu, which, &number) == 0 ? (double)number : NAN;
}

static struct device_state read_state(void *gpu, unsigned own_processes) {
    struct device_state state = {
        .clock_mhz = read_number(nvml.clock, gpu, NVML_CLOCK_SM),
        .temperature_c = read_number(nvml.temperature, gpu, NVML_TEMPERATURE_GPU),
    };
    unsigned long long reasons = 0;
    int (*read_reasons)(void *, unsigned long long *) = nvml.clock_reasons[!nvml.clock_reasons[0]];
    if (read_reasons && read_reasons(gpu, &reasons) == 0 && (reasons & NVML_THROTTLED))
        state.warnings |= WARNING_BIT(WARNING_THROTTLED);
    /* Under MPS, one server stands for all its clients among the processes. */
    struct processes computing = list_processes(nvml.processes, gpu);
    int clients = list_processes(nvml.mps_clients, gpu).count;
    state.hides_processes = computing.count < 0;
    int users = computing.count < 0 ? (int)own_processes : computing.count;
    if (users + (clients > 0 ? clients - 1 : 0) + count_only_graphics(gpu, &computing) >
        (int)own_processes)
        state.warnings |= WARNING_BIT(WARNING_BUSY_DEVICE);
    return state;
}

static bool read_energy(void *gpu, unsigned long long *millijoules) {
    return nvml.energy && nvml.energy(gpu, millijoules) == 0;
}

const struct gpu_monitor nvml_monitor = {find, read_state, read_energy};
