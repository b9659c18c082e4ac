/* Watches for what disturbs a measurement from outside: other processes, and lowered clocks. */
#pragma once

#include "backend/api/traits.h"

/* How a backend asks a GPU about its state. */
struct gpu_monitor {
    void *(*find)(const char *uuid); /* NULL if it cannot; `uuid` may be NULL */
    /* Gives WARNING_BITs. The GPU is busy if more than `own_processes` use it. */
    unsigned (*read_warnings)(void *gpu, unsigned own_processes);
    bool (*read_energy)(void *gpu, unsigned long long *millijoules);
};

struct monitor *monitor_new(const struct backend *backend, const struct device_info *device);
void monitor_free(struct monitor *monitor); /* may be NULL */

/* Call these around a case's samples. The second gives WARNING_BITs. */
void monitor_begin(struct monitor *monitor);
unsigned monitor_end(struct monitor *monitor);

/* Gives the same warnings from a process that has not opened the device. */
unsigned monitor_watch(const struct backend *backend, const struct device_info *device);

/* For a device on the host: how long the threads that run kernels have waited for cores, in all. */
double monitor_waiting_us(const struct monitor *monitor);
