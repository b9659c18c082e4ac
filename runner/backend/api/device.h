/* The interface through which a worker drives a device: memory, launches and timers. */
#pragma once

#include "backend/api/binary.h"
#include "backend/api/counter_session.h"
#include "backend/api/guards.h"
#include "job/device_info.h"

enum { COARSE_TICKS = 3 };

/* How many of a timer's readings were whole multiples of each coarse tick that devices have. */
struct tick_tally {
    size_t count, on_grid[COARSE_TICKS];
    uint64_t multiples[COARSE_TICKS]; /* a bit for each that was read, modulo 64 */
};

/* An open device. A backend's own struct for a device starts with this one. */
struct device {
    const struct device_info *info;
    struct arena arena;
    number_list times_us; /* on the heap, until they are collected */
    struct tick_tally tallies[TIMER_COUNT];
};

/* Handles for a backend's own structs: loaded code, and a launch, copy or call that is ready. */
struct module;
struct prepared_op;

/* An operation with the code and the memory that it uses. A copy has no module and no binary. */
struct op_binding {
    struct module *module;
    const struct binary *binary;
    const char *entry;
    const struct operation *operation;
    const struct buffer *buffers; /* an argument's `buffer` indexes these two */
    struct memory *const *memories;
    /* For ksweep's own kernels: each pointer is to the front guard, unless the device is a CPU. */
    bool includes_guards;
    bool starts_cold; /* it is the whole of a case whose samples find no buffer in a cache */
};

typedef LIST(struct op_binding) op_binding_list;

/* A timer as a device really provides it. */
struct timer_info {
    enum timer timer;
    double tick_us;
    /* For calls on the host, else 0: the cost of reading the clock, which is taken off each time,
     * and the cost of one call that does nothing. */
    double overhead_us, empty_call_us;
};

/* Only workers call these. Work on a stream happens in the order of the calls, and only `read`,
 * `write` and `wait` promise that it is done. A failure says whether the context died with it. */
struct driver {
    bool (*probe)(struct arena *arena, device_list *devices, struct failure *failure);

    /* `info` must outlive the device. */
    struct device *(*open)(const struct device_info *info, struct failure *failure);
    /* Opens devices that can copy between each other's memory, and that all see pinned memory. One
     * may come twice. NULL without FEATURE_GROUPS. */
    bool (*open_group)(const struct device_info *const *infos, size_t count,
                       struct device **devices, struct failure *failure);
    /* Must precede the use of one of a group, unless it is NULL. */
    void (*select)(struct device *device);
    void (*close)(struct device *device); /* with its modules */
    struct module *(*load)(struct device *device, const struct binary *binary, const char *path,
                           struct failure *failure);
    /* Unloads a module if a launch can leave values in its variables, and says whether it did. NULL
     * where each case has a process of its own. */
    bool (*unload)(struct device *device, struct module *module);

    struct memory *(*alloc)(struct device *device, const struct buffer *buffer,
                            struct failure *failure);
    void (*free)(struct device *device, struct memory *memory);
    /* Fails with `skipped` if the pages are not where the buffer asks. NULL where it cannot ask. */
    bool (*check_pages)(struct device *device, const struct memory *memory,
                        const struct buffer *buffer, struct failure *failure);
    /* These four are never used on memory that the host can reach. */
    bool (*write)(struct device *device, struct memory *to, size_t offset, const void *from,
                  size_t size, struct failure *failure);
    bool (*read)(struct device *device, struct memory *from, size_t offset, void *to, size_t size,
                 struct failure *failure);
    bool (*copy)(struct device *device, struct memory *to, size_t to_offset, struct memory *from,
                 size_t from_offset, size_t size, struct failure *failure);
    bool (*fill)(struct device *device, struct memory *to, size_t offset, unsigned char byte,
                 size_t size, struct failure *failure);

    /* Copies between a buffer and the image that `alloc` made for it. NULL without images. */
    bool (*copy_image)(struct device *device, struct memory *memory, enum image_copy direction,
                       unsigned stream, struct failure *failure);

    /* Copies the elements to the start of a module's variable, if it has one of that name. NULL
     * where the host cannot reach a program's variables. */
    bool (*set_symbol)(struct device *device, struct module *module, const char *name,
                       struct memory *from, bool *found, struct failure *failure);
    /* Sets the `metrics` that the backend knows, unless `metrics` is NULL. */
    struct prepared_op *(*prepare)(struct device *device, const struct op_binding *binding,
                                   double *metrics, struct failure *failure);
    /* For a driver whose `prepare` compiles: does that for many launches at once, on all cores. The
     * bindings have no buffers. A failure is left for `prepare` to report. May be NULL. */
    void (*build_ahead)(struct device *device, const struct op_binding *bindings, size_t count);
    /* Gives one of ksweep's own kernels new arguments, geometry and stream. Launches that are
     * already queued keep theirs. NULL in a backend without `builtin_kernels`. */
    bool (*rebind)(struct device *device, struct prepared_op *op, const struct op_binding *binding,
                   struct failure *failure);
    void (*discard)(struct device *device, struct prepared_op *op);

    /* Chooses the timer for the launches that follow, and forgets earlier times. */
    bool (*start_timing)(struct device *device, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure);
    /* The next untimed operation finds this word on its threads' stacks, and in what it allocates.
     * NULL where ksweep's own kernels do that. */
    void (*poison_stacks)(struct device *device, uint32_t word);
    /* With `timed_calls` above 0, gives one time: the mean of that many calls in a row. Only a
     * timer with an overhead takes more than 1. Each timed launch must be waited for. */
    bool (*enqueue)(struct device *device, struct prepared_op *op, unsigned timed_calls,
                    struct failure *failure);
    bool (*wait)(struct device *device, struct failure *failure); /* for the whole device */
    /* For a call that runs beside other streams. NULL if that must wait for the whole device. */
    bool (*wait_for_stream)(struct device *device, unsigned stream, struct failure *failure);
    /* Makes what comes next on `stream` wait for what is on `earlier` now. */
    bool (*order)(struct device *device, unsigned stream, unsigned earlier,
                  struct failure *failure);
    /* A span encloses untimed operations. If timed, it gives one time, from the start of the first
     * to the end of the last. Copies and calls must be in a span. Both functions wait for the
     * device. The timer must not be `auto`. */
    bool (*begin_span)(struct device *device, bool is_timed, struct failure *failure);
    bool (*end_span)(struct device *device, bool is_timed, struct failure *failure);
    /* The operations that are enqueued between these two do not run. They become one operation on
     * stream 0, which must be enqueued in a span. NULL without graphs. */
    bool (*begin_graph)(struct device *device, struct failure *failure);
    struct prepared_op *(*end_graph)(struct device *device, struct failure *failure);
    /* Moves the times since the last call into `times_us`, which has room for exactly `count`.
     * Corrects the timer's tick by what the times show. If the timer proves useless, this fails and
     * sets it to `auto`; `start_timing` then chooses another. */
    bool (*collect)(struct device *device, double *times_us, size_t count,
                    struct timer_info *timer_info, struct failure *failure);

    /* Gives each counter a reading or a reason for having none. Fails only if the job does. */
    bool (*count)(struct device *device, const struct counter_session *session,
                  struct failure *failure);
};

/* The function type of a member of struct driver, for declaring an implementation. */
#define DRIVER_FUNCTION(member) __typeof__(*(struct driver){0}.member)

/* For `close`: frees the device's times, and the backend's struct that starts with `device`. */
void device_free(struct device *device);
/* For `collect`, before it takes the times: raises the tick to the step that they show. */
void device_find_tick(struct device *device, struct timer_info *timer_info);
/* For `collect`: moves the device's times out, and fails unless there are exactly `count`. */
bool device_take_times(struct device *device, double *times_us, size_t count,
                       struct failure *failure);
/* For `set_symbol`: whether a variable of `size` bytes holds the elements. */
bool symbol_holds(const char *name, size_t size, size_t buffer_bytes, struct failure *failure);
bool symbol_is_missing(const struct buffer *buffer, struct failure *failure);
/* For `probe`: 16 bytes as NVML spells them. */
const char *uuid_string(struct arena *arena, const void *bytes);
/* For `probe`, once the traits are set: the memory bus's rate, at two transfers a cycle. */
void device_set_peak(struct device_info *info, size_t clock_khz, size_t bus_bits);
