/* On a GPU this asks the backend's gpu_monitor. On the host it reads how long this process's
 * threads have waited for a core. */
#include "backend/api/monitor.h"

#include <dirent.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "host/cpu.h"

/* Short cases share a reading. */
static const double READING_INTERVAL_MS = 50;
/* A newly opened GPU keeps its full clock for longer than this: an H200 for 3.5 s. Holding the
 * clock costs 0.2 s, so a short restart goes without. */
static const double FULL_CLOCK_S = 2.5;
static const double WAITING_SHARE = 0.3;
/* A host is idle while others use under half a core, or a tenth of the allowed ones. */
static const double IDLE_CORES = 0.5, IDLE_SHARE = 0.1, WATCHING_S = 0.2;

struct host_times {
    double running_ns, waiting_ns;
};

struct monitor {
    const struct backend *backend;
    const struct device_info *device;
    pthread_t starter;
    bool is_starting;
    void *gpu; /* NULL if it cannot be watched */
    int64_t read_ns;
    int64_t hold_ns; /* when to hold the GPU's clock; 0 if there is no need */
    bool may_lower_clock;
    pid_t process;           /* whose threads' times are in `host` */
    struct host_times host;  /* at the last look */
    struct host_times since; /* the last reading */
    struct device_state state;
};

void device_state_record(struct device_state state, const struct device_info *device,
                         struct arena *arena, struct measurement *measurement) {
    measurement->warnings = state.warnings;
    measurement->metrics[METRIC_CLOCK_MHZ] = state.clock_mhz;
    measurement->metrics[METRIC_TEMPERATURE_C] = state.temperature_c;
    if (state.hides_processes)
        strings_format(arena, &measurement->notes,
                       "ksweep cannot see whether other programs use %s, so it gives no "
                       "busy_device warning there, and --wait-idle does not wait.",
                       device->name);
    if (state.may_lower_clock)
        strings_format(arena, &measurement->notes,
                       "ksweep could not hold the clock of %s. If the driver lowered it between "
                       "launches, the times are too long.",
                       device->name);
}

static void *find_gpu(void *argument) {
    struct monitor *monitor = argument;
    monitor->gpu = monitor->backend->gpu_monitor->find(monitor->device->uuid);
    return NULL;
}

struct monitor *monitor_new(const struct backend *backend, const struct device_info *device) {
    /* The memory is shared, so that a reading can span several of the worker's forked copies. */
    struct monitor *monitor =
        mmap(NULL, sizeof *monitor, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (monitor == MAP_FAILED)
        abort();
    monitor->backend = backend;
    monitor->device = device;
    monitor->state = (struct device_state){.clock_mhz = NAN, .temperature_c = NAN};
    monitor->hold_ns = backend->hold_clock && device->uuid ? clock_ns_after(FULL_CLOCK_S) : 0;
    /* The GPU is found in a thread, because that is as slow as making its context. */
    monitor->is_starting =
        device->uuid && pthread_create(&monitor->starter, NULL, find_gpu, monitor) == 0;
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

static struct device_state host_state(bool is_busy) {
    return (struct device_state){is_busy ? WARNING_BIT(WARNING_BUSY_DEVICE) : 0, NAN,
                                 .temperature_c = NAN};
}

static struct device_state read_gpu(const struct monitor *monitor, unsigned own_processes) {
    return monitor->gpu ? monitor->backend->gpu_monitor->read_state(monitor->gpu, own_processes)
                        : (struct device_state){0, NAN, NAN, .hides_processes = true};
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

static struct device_state read_host(struct monitor *monitor) {
    look_at_host(monitor);
    double running = monitor->since.running_ns, waiting = monitor->since.waiting_ns;
    monitor->since = (struct host_times){0};
    bool is_busy = waiting > WAITING_SHARE * (running + waiting) &&
                   waiting > WAITING_SHARE * READING_INTERVAL_MS * 1e6;
    return host_state(is_busy);
}

/* Where a driver's threads run the kernels, they often take the core of the one that woke them. */
double monitor_waiting_us(const struct monitor *monitor) {
    return read_host_times(monitor->backend->kernels_are_host_code).waiting_ns / 1e3;
}

void monitor_hold_clock(struct monitor *monitor) {
    if (!monitor->hold_ns || clock_ns() < monitor->hold_ns)
        return;
    monitor->hold_ns = 0;
    monitor->may_lower_clock = !monitor->backend->hold_clock(monitor->device->uuid);
}

void monitor_begin(struct monitor *monitor) {
    finish_starting(monitor);
    monitor_hold_clock(monitor);
    if (!monitor->device->traits.has_own_cores && monitor->process != getpid()) {
        monitor->process = getpid();
        monitor->host = read_host_times(true);
        monitor->read_ns = monitor->read_ns ? monitor->read_ns : clock_ns();
    }
}

struct device_state monitor_end(struct monitor *monitor) {
    if (!monitor->read_ns || clock_ms_since(monitor->read_ns) >= READING_INTERVAL_MS) {
        monitor->state =
            monitor->device->traits.has_own_cores ? read_gpu(monitor, 1) : read_host(monitor);
        monitor->read_ns = clock_ns();
    } else if (monitor->backend->survives_fork) {
        look_at_host(monitor);
    }
    monitor->state.may_lower_clock = monitor->may_lower_clock;
    return monitor->state;
}

struct device_state monitor_watch(const struct backend *backend, const struct device_info *device) {
    if (device->traits.has_own_cores) {
        struct monitor monitor = {backend, .device = device};
        find_gpu(&monitor);
        return read_gpu(&monitor, 0);
    }
    double idle = fmax(IDLE_CORES, IDLE_SHARE * (double)host_core_count());
    return host_state(host_busy_cores(WATCHING_S) > idle);
}
