/* The CUDA backend, on the driver API. Each function here is the vtable's member of that name. */
#pragma once

#include "backend/api/host_call.h"
#include "backend/api/interpreter.h"
#include "backend/cuda/api.h"

struct cuda_device {
    struct device base;
    struct cuda_api api;
    CUdevice handle;
    CUcontext context;
    LIST(CUdevice) peers; /* the other GPUs of its group that can reach its memory directly */
    CUstream streams[STREAM_COUNT]; /* made as they are needed */
    CUevent signal;                 /* from one stream to another */

    enum timer timer;
    bool is_timing; /* a timed launch has not been waited for */
    bool is_in_span;
    const struct python_call *returning; /* has results that must be moved after this span */
    double calls_us;                     /* that the host has spent in the calls of this span */
    int64_t started_ns;
    CUevent start, stop;
    volatile uint32_t *gate; /* the stream waits until this reaches `ticket` */
    CUdeviceptr gate_address;
    uint32_t ticket;
    bool has_carveouts;  /* some launch has set one, which its function keeps */
    struct cupti *cupti; /* NULL until it is needed, and if it is not to be had */
    bool cupti_was_tried;
    struct profiler *profiler; /* NULL until counters are read */
};

struct cuda_module {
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
    CUarray image;            /* NULL without one */
    CUDA_MEMCPY3D image_copy; /* only its sizes are set */
};

struct cuda_op {
    enum operation_kind kind;
    CUstream stream;
    struct packed_arguments arguments;

    CUfunction function;
    unsigned grid[3], block[3], cluster[3], shared_bytes;
    bool is_cooperative;
    int carveout;
    LIST(CUtexObject) textures;
    LIST(CUsurfObject) surfaces;
    LIST(CUdeviceptr) uploads; /* arrays of pointers, and tensor maps that are passed by address */

    call_function *call;
    struct python_call *python; /* whose entry is `call`; or NULL */
    CUDA_MEMCPY2D copy;
    CUgraphExec graph; /* in place of all of the above */
    bool may_block; /* the host may wait for the device as it queues this, as in a call or a staged
                       copy */
};

DRIVER_FUNCTION(alloc) cuda_alloc;
DRIVER_FUNCTION(free) cuda_free;
DRIVER_FUNCTION(write) cuda_write;
DRIVER_FUNCTION(read) cuda_read;
DRIVER_FUNCTION(copy) cuda_copy;
DRIVER_FUNCTION(fill) cuda_fill;
DRIVER_FUNCTION(copy_image) cuda_copy_image;
DRIVER_FUNCTION(set_symbol) cuda_set_symbol;
DRIVER_FUNCTION(prepare) cuda_prepare;
DRIVER_FUNCTION(rebind) cuda_rebind;
DRIVER_FUNCTION(discard) cuda_discard;
DRIVER_FUNCTION(start_timing) cuda_start_timing;
DRIVER_FUNCTION(enqueue) cuda_enqueue;
DRIVER_FUNCTION(wait) cuda_wait;
DRIVER_FUNCTION(wait_for_stream) cuda_wait_for_stream;
DRIVER_FUNCTION(order) cuda_order;
DRIVER_FUNCTION(begin_span) cuda_begin_span;
DRIVER_FUNCTION(end_span) cuda_end_span;
DRIVER_FUNCTION(begin_graph) cuda_begin_graph;
DRIVER_FUNCTION(end_graph) cuda_end_graph;
DRIVER_FUNCTION(collect) cuda_collect;
DRIVER_FUNCTION(count) cuda_count;

size_t cuda_kernel_attribute(struct cuda_device *device, const struct cuda_op *op,
                             CUfunction_attribute which);
/* `has_clusters` also gives tensor maps, which came with them. */
void cuda_set_features(struct device_info *info, bool is_cooperative, bool has_clusters);
/* Fails if a block of that many threads is over the kernel's limit in `metrics`. */
bool cuda_admits_block(size_t block, const double *metrics, struct failure *failure);
/* Sets the metrics of a kernel with its geometry, and fails if that is beyond its limits. */
bool cuda_read_limits(struct cuda_device *device, const struct cuda_op *op, double *metrics,
                      struct failure *failure);
/* Gives a value to each of the operation's handles. cuda_release_handles frees what that takes. */
bool cuda_bind_handles(struct cuda_device *device, struct cuda_op *op,
                       const struct op_binding *binding, struct failure *failure);
void cuda_release_handles(struct cuda_device *device, struct cuda_op *op);
bool cuda_set_carveout(struct cuda_device *device, const struct cuda_op *op,
                       struct failure *failure);
CUdeviceptr cuda_address(const struct op_binding *binding, const struct argument *argument);

/* Calls a driver function, where `device` and `failure` are in scope. */
#define CUDA_TRY(action, call) cuda_check(&device->api, device->api.call, action, failure)
