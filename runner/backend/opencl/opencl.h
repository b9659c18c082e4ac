/* The OpenCL backend. Each function here is the vtable's member of that name. */
#pragma once

#include "backend/api/host_call.h"
#include "backend/api/stamps.h"
#include "backend/opencl/api.h"

struct opencl_device {
    struct device base;
    struct opencl_context context;
    cl_command_queue queues[STREAM_COUNT]; /* made as they are needed */

    enum stamps_verdict stamps;
    enum timer timer;
    LIST(cl_event) events; /* of the timed work; or, if untimed, of work not yet waited for */
    bool is_timing, is_in_span;
    int64_t started_ns;
    cl_ulong tick_ns; /* divides every duration so far */
};

struct opencl_module {
    cl_program handle;
    struct host_library library; /* instead, for a call */
};

struct opencl_memory {
    struct memory memory;
    cl_mem whole;     /* with the guards; NULL where the host reaches those in place */
    cl_mem elements;  /* what a kernel is given; NULL for pageable memory beside a GPU */
    cl_mem image;     /* NULL without one */
    size_t extent[3]; /* of the image */
};

/* A buffer argument of a copy or a call. */
struct buffer_ref {
    cl_mem handle;
    unsigned char *host; /* for a copy, with the offset added; for a call, where it is mapped */
    size_t offset, size;
    uint64_t *value; /* of a call's argument, which is set once the buffer is mapped */
};

struct opencl_op {
    enum operation_kind kind;
    cl_command_queue queue;

    cl_kernel handle;
    cl_uint dimensions;
    size_t global[3], local[3];
    LIST(cl_mem) views; /* images and sub-buffers */
    LIST(cl_sampler) samplers;
    bool has_run;

    call_function *function;
    struct packed_arguments packed;
    LIST(struct buffer_ref) refs; /* a copy's ends, or what must be mapped for a call */
    struct region region;
};

DRIVER_FUNCTION(probe) opencl_probe;
DRIVER_FUNCTION(alloc) opencl_alloc;
DRIVER_FUNCTION(free) opencl_free;
DRIVER_FUNCTION(write) opencl_write;
DRIVER_FUNCTION(read) opencl_read;
DRIVER_FUNCTION(copy) opencl_copy;
DRIVER_FUNCTION(fill) opencl_fill;
DRIVER_FUNCTION(copy_image) opencl_copy_image;
DRIVER_FUNCTION(prepare) opencl_prepare;
DRIVER_FUNCTION(rebind) opencl_rebind;
DRIVER_FUNCTION(discard) opencl_discard;
DRIVER_FUNCTION(start_timing) opencl_start_timing;
DRIVER_FUNCTION(enqueue) opencl_enqueue;
DRIVER_FUNCTION(wait) opencl_wait;
DRIVER_FUNCTION(wait_for_stream) opencl_wait_for_stream;
DRIVER_FUNCTION(order) opencl_order;
DRIVER_FUNCTION(begin_span) opencl_begin_span;
DRIVER_FUNCTION(end_span) opencl_end_span;
DRIVER_FUNCTION(collect) opencl_collect;

cl_program opencl_program(const struct opencl_context *context, const struct binary *binary,
                          struct failure *failure);
cl_command_queue opencl_queue(struct opencl_device *device, unsigned stream,
                              struct failure *failure);
cl_int opencl_finish_other_queues(const struct opencl_api *api); /* that calls have made */
bool opencl_prepare_copy(struct opencl_op *op, const struct op_binding *binding,
                         struct failure *failure);
bool opencl_start_copy(struct opencl_device *device, const struct opencl_op *op, cl_event *event,
                       struct failure *failure);
bool opencl_prepare_call(struct opencl_device *device, struct opencl_op *op,
                         const struct op_binding *binding, struct failure *failure);
bool opencl_make_call(struct opencl_device *device, struct opencl_op *op, struct failure *failure);
/* The elements from `offset` on, as a buffer of their own. */
cl_mem opencl_view(struct opencl_device *device, struct memory *memory, size_t offset,
                   struct failure *failure);

static inline cl_mem opencl_image_of(const struct op_binding *binding,
                                     const struct argument *image) {
    return ((const struct opencl_memory *)binding->memories[image->members.items->buffer])->image;
}

/* Calls a function that returns its result, where `device` and `failure` are in scope. */
#define OPENCL_TRY(action, call) opencl_check(device->context.api.call, action, failure)
