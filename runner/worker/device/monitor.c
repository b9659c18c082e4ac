/* On NVIDIA GPUs this asks NVML; on the host, how long our threads waited for a core. */
#include "worker/device/monitor.h"

#include <dirent.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/api/backend.h"
#include "backend/api/nvml.h"
#include "base/clock.h"
#include "base/file.h"
#include "host/cpu.h"

/* Short cases share a reading. */
static const double READING_INTERVAL_MS = 50;
static const double WAITING_SHARE = 0.3;
/* A host is idle while others use under half a core, or a tenth of the allowed ones. */
static const double IDLE_CORES = 0.5, IDLE_SHARE = 0.1, WATCHING_S = 0.2;

/* A power cap, and slowdowns for heat or power. Idling and the user's own settings are not. */
enum { NVML_THROTTLED = 0x4 | 0x8 | 0x20 | 0x40 | 0x80, NVML_INSUFFICIENT_SIZE = 7 };

struct host_times {
    double running_ns, waiting_ns;
};

struct monitor {
    const struct device_info *device;
    pthread_t starter;
    bool is_starting;
    struct nvml nvml;
    int64_t read_ns;
    pid_t process;           /* whose threads' times are in `host` */
    struct host_times host;  /* at the last look */
    struct host_times since; /* the last reading */
    unsigned warnings;
};

static void *start_nvml(void *argument) {
    struct monitor *monitor = argument;
    nvml_init(&monitor->nvml, monitor->device->uuid);
    return NULL;
}

struct monitor *monitor_new(const struct device_info *device) {
    /* The memory is shared, so that a reading can span several of the worker's forked copies. */
    struct monitor *monitor =
        mmap(NULL, sizeof *monitor, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (monitor == MAP_FAILED)
        abort();
    monitor->device = device;
    /* In a thread, because it starts as slowly as the device's context does. */
    monitor->is_starting =
        device->uuid && pthread_create(&monitor->starter, NULL, start_nvml, monitor) == 0;
    return monitor;
}

static void finish_starting(struct monitor *monitor) {
    if (monitor->is_starting)
        pthread_join(monitor->starter, NULL);
    monitor->is_starting = false;
}

void monitor_free(struct monitor *monitor) {
    if (!monitor)
        return;
    finish_starting(monitor);
    munmap(monitor, sizeof *monitor);
}

static unsigned read_gpu(struct monitor *monitor, unsigned own_processes) {
    unsigned long long reasons = 0, list[64][4];
    unsigned count = COUNT_OF(list), warnings = 0;
    if (!monitor->nvml.gpu)
        return 0;
    if (monitor->nvml.api.throttle_reasons(monitor->nvml.gpu, &reasons) == 0 &&
        (reasons & NVML_THROTTLED))
        warnings |= WARNING_BIT(WARNING_THROTTLED);
    /* Counted, since in a container NVML's process ids are not ours. */
    int result = monitor->nvml.api.processes(monitor->nvml.gpu, &count, list);
    if ((result == 0 && count > own_processes) || result == NVML_INSUFFICIENT_SIZE)
        warnings |= WARNING_BIT(WARNING_BUSY_DEVICE);
    return warnings;
}

static struct host_times read_thread_times(const char *thread) {
    struct host_times times = {0};
    struct text path = {0}, line = {0};
    struct error unused;
    text_format(&path, "/proc/self/task/%s/schedstat", thread);
    if (*thread != '.' && file_read(path.bytes, &line, &unused)) {
        char *second;
        times.running_ns = strtod(line.bytes, &second);
        times.waiting_ns = strtod(second, NULL);
    }
    text_release(&path);
    text_release(&line);
    return times;
}

static struct host_times read_host_times(bool with_main_thread) {
    struct host_times times = {0};
    DIR *threads = opendir("/proc/self/task");
    for (struct dirent *thread; threads && (thread = readdir(threads));) {
        if (!with_main_thread && strtol(thread->d_name, NULL, 10) == getpid())
            continue;
        struct host_times own = read_thread_times(thread->d_name);
        times.running_ns += own.running_ns;
        times.waiting_ns += own.waiting_ns;
    }
    if (threads)
        closedir(threads);
    return times;
}

static void look_at_host(struct monitor *monitor) {
    struct host_times before = monitor->host;
    monitor->host = read_host_times(true);
    monitor->since.running_ns += monitor->host.running_ns - before.running_ns;
    monitor->since.waiting_ns += monitor->host.waiting_ns - before.waiting_ns;
}

static unsigned read_host(struct monitor *monitor) {
    look_at_host(monitor);
    double running = monitor->since.running_ns, waiting = monitor->since.waiting_ns;
    monitor->since = (struct host_times){0};
    bool is_busy = waiting > WAITING_SHARE * (running + waiting) &&
                   waiting > WAITING_SHARE * READING_INTERVAL_MS * 1e6;
    return is_busy ? WARNING_BIT(WARNING_BUSY_DEVICE) : 0;
}

/* Where a driver's threads run the kernels, they often take the core of the one that woke them. */
double monitor_waiting_us(const struct monitor *monitor) {
    return read_host_times(!backends[monitor->device->backend].has_blocks).waiting_ns / 1e3;
}

void monitor_begin(struct monitor *monitor) {
    finish_starting(monitor);
    if (!monitor->device->is_gpu && monitor->process != getpid()) {
        monitor->process = getpid();
        monitor->host = read_host_times(true);
        monitor->read_ns = monitor->read_ns ? monitor->read_ns : clock_ns();
    }
}

unsigned monitor_end(struct monitor *monitor) {
    if (!monitor->read_ns || clock_ms_since(monitor->read_ns) >= READING_INTERVAL_MS) {
        monitor->warnings = monitor->device->is_gpu ? read_gpu(monitor, 1) : read_host(monitor);
        monitor->read_ns = clock_ns();
    } else if (backends[monitor->device->backend].survives_fork) {
        look_at_host(monitor);
    }
    return monitor->warnings;
}

unsigned monitor_watch(const struct device_info *device) {
    if (device->is_gpu) {
        struct monitor monitor = {.device = device};
        start_nvml(&monitor);
        return read_gpu(&monitor, 0);
    }
    double idle = fmax(IDLE_CORES, IDLE_SHARE * (double)host_core_count());
    return host_busy_cores(WATCHING_S) > idle ? WARNING_BIT(WARNING_BUSY_DEVICE) : 0;
}
