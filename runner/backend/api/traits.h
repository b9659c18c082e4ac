/* What a backend and a language say about themselves. Code outside backend/ asks these traits, and
 * never tests which backend it has. */
#pragma once

#include "job/device_info.h"

/* How a source is written and compiled. A backend may take several languages. */
struct language {
    enum language_id id;
    const char *extensions[4];
    const char *binary_extension; /* of its sources that are not text; or NULL */
    const char *type_spellings[TYPE_COUNT];
    bool is_compiled;    /* a compiler's output: defines do not reach it, and it includes nothing */
    bool is_interpreted; /* its source is Python, so an interpreter must host its compiler */
    bool specializes;    /* its compiler sees the arguments, and chooses the block */
    bool may_be_raw_strings;  /* a source may be C++ that holds the program in raw strings */
    bool marks_kernels;       /* a keyword tells a kernel from other functions */
    bool has_host_code;       /* a source can define the function of a `call` */
    bool has_local_arguments; /* an argument can be an array in shared memory */
    bool needs_table_macros;  /* only KS_TABLE can declare a constant or texture parameter */
    bool (*takes_compiler)(const char *name); /* NULL if there is no choice of compiler */
    const char *debug_flag; /* gives a debugger the lines of the source, and changes no code */
    /* Flags that trap on an index outside an array, and on a float that overflows an integer. */
    const char *trap_flags[2];
    /* An embedded file that defines, for this language, the macros of ksweep's own kernels.
     * NULL if those are written in the language itself. */
    const char *builtin_prelude;
    const struct compiler_ops *compiler; /* NULL if the build left it out */
};

/* Something that this machine lacks, for `ksweep devices`. */
struct lack {
    const char *what, *cost, *remedy;
};

typedef LIST(struct lack) lack_list;
typedef void lack_finder(const struct device_info *device, struct arena *arena, lack_list *lacks);

struct backend {
    const char *name;
    const struct language *languages[3]; /* the first is for a source of any other extension */

    bool has_grids;             /* a launch has blocks and a grid; if not, it has `threads` */
    bool has_dynamic_shared;    /* a launch can ask for more shared memory */
    bool has_placements;        /* a buffer can be elsewhere than in global memory */
    bool pads_vectors;          /* a vector of three takes the room of four */
    bool has_device_timers;     /* `timer` has a choice besides the host's clock */
    bool times_host_work;       /* the device's timers also count work on the host */
    bool kernels_are_host_code; /* the worker's own thread calls a kernel, as a function */
    bool has_device_choice;     /* --device chooses among its devices */
    bool names_compute_units;   /* run.json tells devices apart by compute units too */
    bool compiles_offline;      /* compiles for a named architecture, without the device */
    bool must_be_named;         /* steps that need no source of its own do not bring it in */
    bool start_holds_gpu;       /* a process counts as a GPU's user before it opens a device */
    bool survives_fork;         /* a copy of the process can go on with an open device */

    const char *without_caches[6]; /* environment settings that turn the vendors' caches off */
    const char *without_streams;   /* NAME=VALUE for a faster start, if jobs use no streams */
    /* Sets the variables that the driver needs, before any worker starts. May be NULL. */
    void (*prepare_environment)(struct arena *arena);
    /* The folder where a driver for a CPU writes and loads code, or NULL. May itself be NULL. */
    const char *(*code_folder)(struct arena *arena);

    /* For planning without a device: one for each kind of device, with the usual kind first. */
    const struct device_info *stand_ins[2];
    /* Embedded sources, for backend/api/builtin_programs.h. `builtin_kernels` is NULL where the
     * host does their work. */
    const char *builtin_kernels, *ceiling_kernel;
    const char *tensor_ceiling_kernel; /* needed if a device has `tensor_types` */
    string_list ceiling_flags;
    const struct gpu_monitor *gpu_monitor; /* NULL if the backend reaches no GPU */
    /* Stops a GPU from lowering its clock between launches. False if it cannot. NULL if opening
     * the GPU already does. */
    bool (*hold_clock)(const char *uuid);
    const struct sanitizer *sanitizers[3]; /* in the order to run them; NULL after the last */
    const struct preview_ops *preview;     /* for a backend that `compiles_offline` */
    lack_finder *find_lacks;               /* for one of its devices; may be NULL */
    const struct driver *driver;           /* NULL if the build left it out */
};

/* For `stand_ins`. Their limits are generous, so that they rule out few cases. */
extern const struct device_info typical_gpu, typical_cpu;

/* The backend's language for a source, by its extension. */
NEVER_NULL const struct language *backend_language(const struct backend *backend, const char *path);
bool language_has_extension(const struct language *language, const char *path);
/* A type's name as the language has it: "uint8" becomes "unsigned char". Other words stay. */
const char *language_spell(const struct language *language, const char *word);

/* The integers of `type_spellings` in C and C++. */
#define C_INTEGERS                                                                                 \
    "signed char", "short", "int", "long", "unsigned char", "unsigned short", "unsigned int",      \
        "unsigned long"
