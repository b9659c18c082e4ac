/* The CUDA backend, on the driver API. Each function here is the vtable's member of that name. */
#pragma once

#include "backend/api/host_call.h"
#include "backend/cuda/api.h"

struct device {
    struct cuda_api api;
    struct arena arena;
    CUdevice handle;
    CUcontext context;
    CUstream streams[STREAM_COUNT]; /* made as they are needed */
    CUevent signal;                 /* from one stream to another */

    enum timer timer;
    number_list times_us;
    bool is_timing; /* a timed launch has not been waited for */
    bool is_in_span;
    double calls_us; /* that the host has spent in the calls of this span */
    int64_t started_ns;
    CUevent start, stop;
    volatile uint32_t *gate; /* the stream waits until this reaches `ticket` */
    CUdeviceptr gate_address;
    uint32_t ticket;
    struct cupti *cupti; /* NULL until it is needed, and if it is not to be had */
    bool cupti_was_tried;
    bool is_sanitized;
    struct profiler *profiler; /* NULL until counters are read */
};

struct module {
    CUmodule handle;
    bool has_variables;
    struct host_library library; /* instead, for a call */
};

struct cuda_memory {
    struct memory memory;
    CUdeviceptr address; /* of the front guard */
    CUdeviceptr mapping; /* 0 unless it is a mapped range */
    size_t mapped_bytes, reserved_bytes;
    bool is_pinned;
};

struct prepared_op {
    enum operation_kind kind;
    CUstream stream;
    struct packed_arguments arguments;

    CUfunction function;
    unsigned grid[3], block[3], shared_bytes;
    LIST(CUtexObject) textures;

    call_function *call;
    CUDA_MEMCPY2D copy;
    bool uses_host; /* a call, or a copy that the driver stages through its own memory */
};

struct compiler *cuda_compiler_new(void);
void cuda_compiler_free(struct compiler *compiler);
bool cuda_identify(struct compiler *compiler, const struct build *build, uint64_t *identity,
                   struct failure *failure);
bool cuda_compile(struct compiler *compiler, const struct build *build, struct binary *binary,
                  struct failure *failure);

struct memory *cuda_alloc(struct device *device, const struct buffer *buffer,
                          struct failure *failure);
void cuda_free(struct device *device, struct memory *memory);
bool cuda_write(struct device *device, struct memory *to, size_t offset, const void *from,
                size_t size, struct failure *failure);
bool cuda_read(struct device *device, struct memory *from, size_t offset, void *to, size_t size,
               struct failure *failure);
bool cuda_copy(struct device *device, struct memory *to, size_t to_offset, struct memory *from,
               size_t from_offset, size_t size, struct failure *failure);
bool cuda_fill(struct device *device, struct memory *to, size_t offset, unsigned char byte,
               size_t size, struct failure *failure);

bool cuda_set_symbol(struct device *device, struct module *module, const char *name,
                     struct memory *from, bool *found, struct failure *failure);
struct prepared_op *cuda_prepare(struct device *device, const struct binding *binding,
                                 double *metrics, struct failure *failure);
void cuda_discard(struct device *device, struct prepared_op *kernel);

bool cuda_start_timing(struct device *device, enum timer timer, struct timer_info *timer_info,
                       struct failure *failure);
bool cuda_enqueue(struct device *device, struct prepared_op *kernel, unsigned timed_calls,
                  struct failure *failure);
bool cuda_wait(struct device *device, struct failure *failure);
bool cuda_order(struct device *device, unsigned stream, unsigned earlier, struct failure *failure);
bool cuda_begin_span(struct device *device, bool is_timed, struct failure *failure);
bool cuda_end_span(struct device *device, bool is_timed, struct failure *failure);
bool cuda_collect(struct device *device, double *times_us, size_t count,
                  struct timer_info *timer_info, struct failure *failure);

bool cuda_count(struct device *device, const struct counter_session *counting,
                struct failure *failure);

/* These are not in the vtable. */
size_t cuda_kernel_attribute(struct device *device, const struct prepared_op *kernel,
                             CUfunction_attribute which);
/* Sets the facts of a kernel with its geometry, and fails if that is beyond its limits. */
bool cuda_read_limits(struct device *device, const struct prepared_op *kernel, double *metrics,
                      struct failure *failure);
CUdeviceptr cuda_address(const struct binding *binding, size_t position); /* of a buffer argument */
CUDA_MEMCPY2D cuda_describe_copy(const struct binding *binding);
bool cuda_start_copy(struct device *device, const CUDA_MEMCPY2D *copy, CUstream stream,
                     struct failure *failure);

/* Calls a driver function, where `device` and `failure` are in scope. */
#define CUDA_TRY(action, call) cuda_check(&device->api, device->api.call, action, failure)
