/* A job is plain data, all evaluated: buffers, operations on them, and how to sample.
 * Cases, setups and references are all jobs. Workers see nothing else of an experiment. */
#pragma once

#include "base/dtype.h"
#include "expr/expr.h"
#include "job/measurement.h"

enum backend_id { BACKEND_CUDA, BACKEND_OPENCL, BACKEND_CPU, BACKEND_VULKAN, BACKEND_COUNT };
enum language_id {
    LANGUAGE_CUDA,
    LANGUAGE_OPENCL,
    LANGUAGE_C,
    LANGUAGE_CUDA_CODE,
    LANGUAGE_PYTHON,
    LANGUAGE_GLSL,
    LANGUAGE_HLSL,
    LANGUAGE_SPIRV,
    LANGUAGE_TRITON,
    LANGUAGE_COUNT
};

/* The library whose arrays a Python function gets. */
enum array_library { ARRAYS_NUMPY, ARRAYS_TORCH, ARRAYS_CUPY, ARRAYS_COUNT };
extern const char *const array_library_names[ARRAYS_COUNT];

/* Elements in a file, from `offset` on. Where a reference left some unwritten, a byte for each
 * element follows them: 1 if it is to be compared. */
struct data_file {
    const char *path; /* absolute */
    size_t offset;
};

enum init_kind {
    INIT_NONE,
    INIT_RANDOM,
    INIT_NORMAL, /* with the mean `from` and the standard deviation `to` */
    INIT_HARDER, /* signed, with sizes up to `to` at the start, and four times that at the end */
    INIT_SPIKED, /* like the default, but for a few signed values of up to four times `to` */
    INIT_CONSTANT,
    INIT_FORMULA,
    INIT_FILE,
    INIT_SETUP, /* the file that the case's setup leaves */
};

static inline bool init_is_harder(enum init_kind kind) {
    return kind == INIT_HARDER || kind == INIT_SPIKED;
}

static inline bool init_is_drawn(enum init_kind kind) {
    return kind == INIT_RANDOM || kind == INIT_NORMAL || init_is_harder(kind);
}

struct buffer_init {
    enum init_kind kind;
    uint64_t seed;
    struct value from, to;  /* a constant is `from` */
    struct expr *formula;   /* its only variable is the index */
    struct expr *imaginary; /* the formula of a complex element's second part; NULL for 0 */
    struct data_file file;
};

enum check {
    CHECK_NONE,
    CHECK_WRITTEN, /* only that no element is left unwritten */
    CHECK_EXPECTED,
    CHECK_FUNCTION, /* the job's `check` judges it */
};

enum { MAX_RANK = 5 };

/* A device keeps an image in a layout of its own, so an image is a second copy of its buffer. */
struct image_format {
    unsigned channels; /* 0 for a buffer that no operation takes as an image */
    bool is_scaled;    /* integers read as reals from 0, or from -1, to 1 */
    bool has_result;   /* the job's last use of the buffer may write to the image */
};

/* The threads of a kernel on the CPU. */
struct team {
    size_t threads;
    enum pinning pinning;
    bool shares_cores;
};

/* Where a buffer's pages must be, on the CPU. A zeroed one leaves that to the system. */
struct page_placement {
    enum numa_policy policy;
    size_t node; /* for NUMA_NODE */
    enum page_size size;
    struct team team; /* that a policy such as NUMA_LOCAL refers to */
};

static inline bool page_placement_is_stated(const struct page_placement *pages) {
    return pages->policy != NUMA_AUTO || pages->size != PAGES_AUTO;
}

struct buffer {
    const char *name;
    enum dtype type;
    size_t count;
    enum role role;
    enum placement placement;
    bool placement_is_stated; /* if not, a kernel may choose by how it declares the parameter */
    const char *symbol;       /* a variable of the source that also gets the elements, or NULL */
    struct image_format image;
    struct buffer_init init;
    enum check check;
    struct data_file expected; /* its path is NULL if there are no expected values */
    /* A file with a double for each element: how far the reference's value moves when its inputs
     * change a little. NULL unless a case has needed it. */
    const char *sensitivity;
    double rtol, atol; /* NaN for the default */
    double outliers;   /* the share of the elements that may miss the tolerance */
    bool has_any_order;
    size_t rank, shape[MAX_RANK]; /* row-major; a plain count is one dimension */
    size_t device;                /* a position among the job's devices */
    bool is_copy;                 /* of a buffer that is on each device */
    struct page_placement pages;
};

/* A job's buffers with other data. Only `init` and the members for the checks differ. */
struct input {
    struct buffer *buffers;
    bool is_only_timed; /* no reference has run on it */
};

/* Positions among a case's inputs. A case is timed on the first, and also checked on the second.
 * Any that follow are for finding out whether it is slower on an input that it has not seen. */
enum { FIRST_INPUT, SECOND_INPUT };

/* How many samples a case gets if it is timed on unseen inputs. Each input is used once. */
enum { UNSEEN_SAMPLES = 5 };

/* The buffer as an array of its parts, so a complex one has twice as many reals. */
static inline struct buffer buffer_of_parts(const struct buffer *buffer) {
    struct buffer parts = *buffer;
    parts.type = dtype_part(buffer->type);
    parts.count = parts.shape[0] = buffer->count * dtype_part_count(buffer->type);
    parts.rank = 1;
    return parts;
}

static inline size_t buffer_bytes(const struct buffer *buffer) {
    return buffer->count * dtypes[buffer->type].size;
}

/* Sets the image's width, height and depth in pixels, and returns how many of those it has. */
size_t image_extent(const struct buffer *buffer, size_t *extent);

enum argument_kind {
    ARGUMENT_BUFFER,
    ARGUMENT_SCALAR,
    ARGUMENT_LOCAL,
    ARGUMENT_STREAM,
    ARGUMENT_NULL,
    ARGUMENT_STRUCT,     /* also a vector, which is a struct with a stricter alignment */
    ARGUMENT_POINTERS,   /* the address of an array of its members */
    ARGUMENT_TENSOR_MAP, /* over its one member, a buffer */
    ARGUMENT_IMAGE,      /* of its one member, a buffer */
    ARGUMENT_WORKSPACE,  /* device memory that the compiler has asked for, of `local_bytes` */
};

struct tensor_map {
    size_t box[MAX_RANK]; /* in the order of the buffer's shape */
    size_t swizzle_bytes;
};

struct sampler {
    enum filter filter;
    enum edge edge;
    bool is_normalized; /* coordinates go from 0 to 1 */
    bool is_writable;   /* the kernel gets a surface, which has no sampler */
};

/* A copy between a buffer and its image. */
enum image_copy { IMAGE_COPY_NONE, IMAGE_COPY_TO_IMAGE, IMAGE_COPY_TO_BUFFER };

typedef LIST(struct argument) argument_list;

/* An argument is a typed tree, and each backend lowers it in its own way. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initializers rely on this order
struct argument {
    enum argument_kind kind;
    const char *text;      /* as written, for messages */
    size_t buffer, offset; /* a buffer's position in the job, and the bytes before the pointer */
    enum image_copy image_copy; /* that a buffer needs before this operation */
    size_t local_bytes;         /* the size of a local array */
    enum dtype type;            /* a scalar's type */
    uint64_t scalar;            /* a scalar's bytes */
    argument_list members;
    size_t alignment; /* of a vector or a tensor map; else 0 */
    struct tensor_map tensor_map;
    struct sampler sampler; /* of an image */
};

/* The leaf that follows `previous` in these trees, or their first for NULL. NULL after the last. */
struct argument *argument_next_leaf(argument_list arguments, const struct argument *previous);

#define EACH_LEAF(name, arguments)                                                                 \
    for (struct argument * (name) = NULL; ((name) = argument_next_leaf(arguments, name));)

struct launch {
    size_t block[3], grid[3]; /* all 0 if the driver chooses them */
    size_t items[3];          /* the work items to cover, if the driver chooses */
    size_t shared_bytes;
    size_t threads; /* 0 for a call on a device's backend that states none */
    enum pinning pinning;
    bool shares_cores; /* it is not timed, so it may have more threads than there are cores */
    size_t cluster[3]; /* blocks in a cluster; all 0 without clusters */
    bool is_cooperative, has_carveout;
    unsigned carveout; /* the preferred share of shared memory, in percent */
};

static inline struct team launch_team(const struct launch *launch) {
    return (struct team){launch->threads, launch->pinning, launch->shares_cores};
}

struct define {
    const char *name;
    struct value value;
};

/* A buffer that the source reaches through KS_TABLE. */
struct source_table {
    const char *name;
    enum dtype type;
    enum placement placement;
    size_t count; /* 0 unless the code depends on it, so that sizes share a binary */
};

/* One thing to compile. Launch geometry is no part of it, except through defines. */
struct program {
    enum backend_id backend; /* whose device it is compiled for */
    enum language_id language;
    const char *folder; /* where relative paths start */
    const char *source;
    bool is_embedded;   /* `source` is one of ksweep's own */
    bool is_host_code;  /* a function for the worker to call, in a shared library */
    const char *kernel; /* NULL for a source with several, whose signatures are not needed */
    const char *compiler;
    enum array_library arrays;
    const char *arguments; /* as JSON, for a language that `specializes`; else NULL */
    bool is_exact;         /* Python's libraries must not round to TF32, as in a reference */
    string_list joined;    /* the files of a `join` that come before `source`, which is its last */
    string_list flags, libs;
    LIST(struct define) defines;
    LIST(struct source_table) tables;
    string_list files; /* the source and all that it includes, absolute */
    uint64_t files_hash;
    /* A hash of the variables that buffers are copied to. Cases share a loaded program only if they
     * fill the same bytes of it. Otherwise one case could pass with what another left there. */
    uint64_t symbols_hash;
    bool takes_structs;     /* so the signature needs the size of every parameter */
    bool has_hidden_inputs; /* `files` may be incomplete, so a cached binary could be stale */
    bool uses_caches;
};

/* The shape of a copy, in bytes. A plain copy is one row. */
struct region {
    size_t width, height, from_pitch, to_pitch;
};

/* Each device has these streams. The first device's stream 0 is that of steps without a stream or a
 * device. It waits for all others, and they wait for it. */
enum { STREAM_COUNT = 33, MAX_DEVICES = 16 };

/* A copy's arguments are its source and its destination. */
struct operation {
    enum operation_kind kind;
    size_t step, program; /* positions in the job; a copy has no program */
    unsigned stream;
    size_t device;         /* a position among the job's devices */
    bool waits;            /* a call that the device must be idle for, before and after */
    bool uses_host_memory; /* a call that gets buffers in the host's memory, or copies there */
    bool is_beside;        /* a call that the host makes while the other streams go on */
    argument_list arguments;
    size_t
        result_count; /* so many of the last arguments are not passed: the function returns them */
    struct launch launch;
    struct region region;
};

struct job_program {
    const struct program *program; /* is not sent to workers */
    uint64_t key;
    const struct device_info *device; /* that it is compiled for; stays with the supervisor */
};

struct sampling {
    unsigned repetitions, warmup; /* without repetitions, the job is only checked */
    bool is_on_unseen_inputs; /* an earlier restart found that the kernel remembers its inputs */
    enum cache_mode cache;
    enum timer timer;
    double timeout_s;
    double hopeless_us; /* sampling stops if the first samples are all slower; 0 for never */
};

/* The devices of one model that a case may use together. */
typedef LIST(const struct device_info *) device_group;

struct job {
    enum backend_id backend;
    const struct device_info *device; /* NULL if the machine has none; stays with the supervisor */
    device_group group;  /* starts with `device`, unless that is a stand-in; stays there too */
    size_t device_count; /* how many of those the job uses */
    LIST(struct buffer) buffers;
    LIST(struct input) other_inputs;
    LIST(struct job_program) programs; /* each once */
    LIST(struct operation) operations;
    string_list step_names; /* empty for a plain kernel */
    bool is_graph;          /* the operations are captured, and launched as one */
    struct sampling sampling;
    string_list observed; /* with any, the job reads these counters and takes no times */
    bool uses_caches;
    /* For a setup or reference: it runs untimed, and leaves each out and inout buffer in a file
     * of this name followed by the buffer's. NULL for a case. */
    const char *output_prefix;
    bool finds_sensitivity; /* those files get the reference's sensitivity, not its values */
    /* The function that judges a case's outputs, or NULL. The first half of its buffers starts with
     * the case's buffers. The second half has the reference's version of each. */
    struct job *check;
};

static inline size_t job_input_count(const struct job *job) {
    return 1 + job->other_inputs.count;
}

static inline struct input job_input(const struct job *job, size_t position) {
    return position ? job->other_inputs.items[position - 1]
                    : (struct input){job->buffers.items, false};
}

/* Whether the job runs a function of the user's on the host. */
bool job_has_calls(const struct job *job);
/* Whether a call on a device's backend could work without the device seeing it. */
bool job_computes_on_host(const struct job *job);
/* Whether the pages of some buffer have a stated node or size. */
bool job_places_pages(const struct job *job);
/* Only for a job that has not been sent to a worker. */
bool job_has_python(const struct job *job);
/* Whether the job is more than one kernel launch, and so is timed as a span. */
bool job_is_sequence(const struct job *job);
/* Whether the host does some of the work, which a device's own timer may not see: a call, or
 * staging pageable memory. */
bool job_has_host_work(const struct job *job);

/* Whether some buffer starts with other values on that input than on the first. */
bool input_differs(const struct job *job, size_t input);

bool input_is_harder(const struct job *job, size_t input);

/* Makes a failure on that input `wrong`, and names the input. `with_advice` adds how to turn harder
 * inputs off. A failure on the first input stays as it is. */
void input_explain(const struct job *job, size_t input, bool with_advice, struct failure *failure);

/* Copies a program and adds flags, skipping any that are NULL. The copy has another key. */
struct program program_with_flags(const struct program *program, string_list flags,
                                  struct arena *arena);
