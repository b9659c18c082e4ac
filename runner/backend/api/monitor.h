/* Watches for what disturbs a measurement from outside: other processes, and lowered clocks. */
#pragma once

#include "backend/api/traits.h"

/* A device's state at one moment. What cannot be read is NaN. */
struct device_state {
    unsigned warnings; /* WARNING_BITs */
    double clock_mhz, temperature_c;
    bool hides_processes; /* so nothing shows whether others use it */
    bool may_lower_clock; /* the clock had to be held, and that failed */
};

/* Gives a measurement the state's warnings and readings, and notes on what ksweep cannot rule out.
 */
void device_state_record(struct device_state state, const struct device_info *device,
                         struct arena *arena, struct measurement *measurement);

/* How a backend asks a GPU about its state. */
struct gpu_monitor {
    void *(*find)(const char *uuid); /* NULL if it cannot; `uuid` may be NULL */
    /* The GPU is busy if more than `own_processes` use it. */
    struct device_state (*read_state)(void *gpu, unsigned own_processes);
    bool (*read_energy)(void *gpu, unsigned long long *millijoules);
};

struct monitor *monitor_new(const struct backend *backend, const struct device_info *device);
void monitor_free(struct monitor *monitor); /* may be NULL */

/* Keeps a GPU at its full clock. Call this before each launch, outside its time. */
void monitor_hold_clock(struct monitor *monitor);

/* Call these around a case's samples. */
void monitor_begin(struct monitor *monitor);
struct device_state monitor_end(struct monitor *monitor);

/* Reads the state from a process that has not opened the device. */
struct device_state monitor_watch(const struct backend *backend, const struct device_info *device);

/* For a device on the host: how long the threads that run kernels have waited for cores, in all. */
double monitor_waiting_us(const struct monitor *monitor);
