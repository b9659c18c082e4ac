/* The backends: what each one's sources look like, and the one vtable that drives them all.
 * Nothing outside backend/ tests a backend's name. */
#pragma once

#include "backend/api/binary.h"
#include "backend/api/counter_session.h"
#include "job/device_info.h"

struct backend {
    const char *name;
    const char *extensions[4];
    bool has_blocks; /* and grids, placements and device timers; if not, it has threads */
    bool has_dynamic_shared;
    bool has_local_arguments;
    bool has_host_code;      /* its own sources can define a function for a `call` */
    bool times_host_work;    /* every timer of its does, not just the host's */
    bool needs_table_macros; /* its language has no parameter types for the other placements */
    bool compiles_offline;   /* for a named architecture, with no such device at hand */
    bool survives_fork;      /* a copy of the process can go on with an open device */
    bool (*takes_compiler)(const char *name); /* NULL if there is no choice */
    const char *type_spellings[TYPE_COUNT];
    const char *debug_flag; /* gives a debugger the lines of the source, and changes no code */
    /* Make code stop at an index outside an array, or a real that no integer holds. */
    const char *trap_flags[2];
    const char *without_caches[3]; /* environment settings that turn the vendors' caches off */
    const char *without_streams;   /* an environment setting that then starts it sooner, or NULL */
    /* Sets what it cannot start without, before any process that probes is made. May be NULL. */
    void (*prepare_environment)(struct arena *arena);
    /* Where its driver for a CPU writes and loads code, or NULL. May itself be NULL. */
    const char *(*code_folder)(struct arena *arena);
    const struct sanitizer *sanitizers[3]; /* in the order to run them; NULL after the last */
    const struct driver *driver;           /* NULL if the build left it out */
};

extern const struct backend backends[BACKEND_COUNT];

string_list backend_names(struct arena *arena);
bool backend_for_source(const char *path, enum backend_id *backend);
/* Starts its driver in this process. */
bool backend_probe(enum backend_id backend, struct arena *arena, device_list *devices,
                   struct failure *failure);
/* A word as the backend's language has it: "uint8" becomes "unsigned char". Others stay. */
const char *backend_spell(enum backend_id backend, const char *word);

/* Private to each backend. */
struct compiler;
struct device;
struct module;
struct prepared_op;

/* Bytes before a buffer's first element, and after its last, that belong to it. */
enum { FRONT_GUARD_BYTES = 4096, BUFFER_ALIGNMENT = 256 };

/* A backend's own struct for memory starts with this one. Offsets count from the front guard. */
struct memory {
    size_t front, size, back;
    unsigned char *host; /* where the host can reach it in place while the device is idle */
};

static inline size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

static inline size_t memory_extent(const struct memory *memory) {
    return memory->front + memory->size + memory->back;
}

struct build {
    const struct device_info *device;
    const struct program *program;
    const char *temporary; /* an empty folder */
    struct arena *arena;
};

/* An operation with its memory. What `prepare` makes of it is a `struct kernel`, be it a launch, a
 * copy or a call. A copy has no module and no binary. */
struct binding {
    struct module *module;
    const struct binary *binary;
    const char *entry;
    const struct operation *operation;
    const struct buffer *buffers; /* these two are indexed by the arguments */
    struct memory *const *memories;
    /* For ksweep's own kernels: each pointer is to the front guard, unless the device is a CPU. */
    bool includes_guards;
};

/* A timer as a device really provides it. */
struct timer_info {
    enum timer timer;
    double tick_us;
    /* For calls on the host, else 0: the cost of reading the clock, which is taken off each time,
     * and of one call that does nothing. */
    double overhead_us, empty_call_us;
};

/* Runs only in the processes that the supervisor starts. Work on a stream happens in the order of
 * these calls; only read, write and wait promise that it is done. A failure says whether the
 * context died with it. */
struct driver {
    bool (*probe)(struct arena *arena, device_list *devices, struct failure *failure);

    struct compiler *(*compiler_new)(void);
    void (*compiler_free)(struct compiler *compiler);
    /* A hash that changes whenever the tools that would compile the program do. */
    bool (*identify)(struct compiler *compiler, const struct build *build, uint64_t *identity,
                     struct failure *failure);
    /* Runs in the program's folder, after identify. The compiler's messages go to standard error.
     */
    bool (*compile)(struct compiler *compiler, const struct build *build, struct binary *binary,
                    struct failure *failure);
    /* For a device that `builds_at_launch`: does that work now, into the vendor's cache. It runs no
     * kernel, and whatever it leaves undone the launch still does. */
    bool (*prebuild)(struct compiler *compiler, const struct device_info *device,
                     const struct binary *binary, const struct launch *launch, double *spent_ms,
                     struct failure *failure);

    struct device *(*open)(const struct device_info *info, struct failure *failure);
    void (*close)(struct device *device); /* with its modules */
    struct module *(*load)(struct device *device, const struct binary *binary, const char *path,
                           struct failure *failure);
    /* Unloads a module if a launch can leave values in its variables, and says whether it did. NULL
     * where each case has a process of its own. */
    bool (*unload)(struct device *device, struct module *module);

    struct memory *(*alloc)(struct device *device, const struct buffer *buffer,
                            struct failure *failure);
    void (*free)(struct device *device, struct memory *memory);
    /* These four are never used on memory that the host can reach. */
    bool (*write)(struct device *device, struct memory *to, size_t offset, const void *from,
                  size_t size, struct failure *failure);
    bool (*read)(struct device *device, struct memory *from, size_t offset, void *to, size_t size,
                 struct failure *failure);
    bool (*copy)(struct device *device, struct memory *to, size_t to_offset, struct memory *from,
                 size_t from_offset, size_t size, struct failure *failure);
    bool (*fill)(struct device *device, struct memory *to, size_t offset, unsigned char byte,
                 size_t size, struct failure *failure);

    /* Copies the elements to the start of a module's variable, if it has one of that name. NULL
     * where the host cannot reach a program's variables. */
    bool (*set_symbol)(struct device *device, struct module *module, const char *name,
                       struct memory *from, bool *found, struct failure *failure);
    /* Sets those of the `facts` that it knows, unless that is NULL. */
    struct prepared_op *(*prepare)(struct device *device, const struct binding *binding,
                                   double *metrics, struct failure *failure);
    void (*discard)(struct device *device, struct prepared_op *kernel);

    /* Chooses the timer for the launches that follow, and forgets earlier times. */
    bool (*start_timing)(struct device *device, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure);
    /* The next untimed operation finds this word on its threads' stacks, and in what it allocates.
     * NULL where ksweep's own kernels do that. */
    void (*poison_stacks)(struct device *device, uint32_t word);
    /* With `timed_calls` above 0, gives one time: the mean of that many calls in a row. That is
     * more than 1 only for a stopwatch with an overhead. Each timed launch must be waited for. */
    bool (*enqueue)(struct device *device, struct prepared_op *kernel, unsigned timed_calls,
                    struct failure *failure);
    bool (*wait)(struct device *device, struct failure *failure); /* for the whole device */
    /* Makes what comes next on `stream` wait for what is on `earlier` now. */
    bool (*order)(struct device *device, unsigned stream, unsigned earlier,
                  struct failure *failure);
    /* Around untimed operations, which may give one time together: from the start of the first to
     * the end of the last. Copies and calls must be in a span. Both wait for the device. The
     * timer must not be `auto`. */
    bool (*begin_span)(struct device *device, bool is_timed, struct failure *failure);
    bool (*end_span)(struct device *device, bool is_timed, struct failure *failure);
    /* Moves the times since the last call into `times_us`, which has room for exactly `count`.
     * They may show that the stopwatch's tick is finer than it was said to be. */
    bool (*collect)(struct device *device, double *times_us, size_t count,
                    struct timer_info *timer_info, struct failure *failure);

    /* Leaves each of a GPU's counters with a reading or an absence, and fails only if the job does.
     * NULL where they cannot be reached. */
    bool (*count)(struct device *device, const struct counter_session *counting,
                  struct failure *failure);
};

/* For `collect`: empties `taken` into `times_us`, if it holds just as many as were launched. */
bool times_take(number_list *taken, double *times_us, size_t count, struct failure *failure);
/* For `set_symbol`: whether a variable of `size` bytes holds the elements. */
bool symbol_holds(const char *name, size_t size, const struct memory *memory,
                  struct failure *failure);
/* For `probe`: 16 bytes as NVML spells them, and a memory bus's rate at two transfers a cycle. */
const char *uuid_string(struct arena *arena, const void *bytes);
double memory_peak_gb_per_s(size_t clock_khz, size_t bus_bits);
