/* The OpenCL backend. Each function here is the vtable's member of that name. */
#pragma once

#include "backend/api/host_call.h"
#include "backend/opencl/api.h"

struct compiler {
    struct opencl_context context; /* made for the first program that the cache lacks */
};

struct device {
    struct opencl_context context;
    struct arena arena;
    const struct device_info *info;
    cl_command_queue queues[STREAM_COUNT]; /* made as they are needed */

    enum { STAMPS_UNTESTED, STAMPS_TRUE, STAMPS_FALSE } stamps;
    enum timer timer;
    number_list times_us;
    LIST(cl_event) events; /* of the span or timed launch, else of what has not been waited for */
    bool is_timing, is_in_span;
    int64_t started_ns;
    cl_ulong tick_ns; /* divides every duration so far */
};

struct module {
    cl_program handle;
    struct host_library library; /* instead, for a call */
};

struct opencl_memory {
    struct memory memory;
    cl_mem whole;    /* with the guards; NULL where the host reaches those in place */
    cl_mem elements; /* what a kernel is given; NULL for pageable memory beside a GPU */
};

/* A buffer argument of a copy or a call. */
struct place {
    cl_mem handle;
    unsigned char *host; /* for a copy, with the offset added; for a call, where it is mapped */
    size_t offset, size;
    size_t position;
};

struct prepared_op {
    enum operation_kind kind;
    cl_command_queue queue;

    cl_kernel handle;
    cl_uint dimensions;
    size_t global[3], local[3];
    LIST(cl_mem) views; /* images and sub-buffers */
    bool has_run;

    call_function *function;
    struct packed_arguments packed;
    LIST(struct place) places; /* a copy's ends, or what must be mapped for a call */
    struct region region;
};

bool opencl_probe(struct arena *arena, device_list *devices, struct failure *failure);

struct compiler *opencl_compiler_new(void);
void opencl_compiler_free(struct compiler *compiler);
bool opencl_identify(struct compiler *compiler, const struct build *build, uint64_t *identity,
                     struct failure *failure);
bool opencl_compile(struct compiler *compiler, const struct build *build, struct binary *binary,
                    struct failure *failure);
bool opencl_prebuild(struct compiler *compiler, const struct device_info *device,
                     const struct binary *binary, const struct launch *launch, double *spent_ms,
                     struct failure *failure);

struct memory *opencl_alloc(struct device *device, const struct buffer *buffer,
                            struct failure *failure);
void opencl_free(struct device *device, struct memory *memory);
bool opencl_write(struct device *device, struct memory *to, size_t offset, const void *from,
                  size_t size, struct failure *failure);
bool opencl_read(struct device *device, struct memory *from, size_t offset, void *to, size_t size,
                 struct failure *failure);
bool opencl_copy(struct device *device, struct memory *to, size_t to_offset, struct memory *from,
                 size_t from_offset, size_t size, struct failure *failure);
bool opencl_fill(struct device *device, struct memory *to, size_t offset, unsigned char byte,
                 size_t size, struct failure *failure);

struct prepared_op *opencl_prepare(struct device *device, const struct binding *binding,
                                   double *metrics, struct failure *failure);
void opencl_discard(struct device *device, struct prepared_op *kernel);

bool opencl_start_timing(struct device *device, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure);
bool opencl_enqueue(struct device *device, struct prepared_op *kernel, unsigned timed_calls,
                    struct failure *failure);
bool opencl_wait(struct device *device, struct failure *failure);
bool opencl_order(struct device *device, unsigned stream, unsigned earlier,
                  struct failure *failure);
bool opencl_begin_span(struct device *device, bool is_timed, struct failure *failure);
bool opencl_end_span(struct device *device, bool is_timed, struct failure *failure);
bool opencl_collect(struct device *device, double *times_us, size_t count,
                    struct timer_info *timer_info, struct failure *failure);

/* These are not in the vtable. */
/* Sets `device->stamps`: whether its profiling stamps agree with the host's clock. */
bool opencl_test_stamps(struct device *device, double tick_ns, struct failure *failure);
cl_program opencl_program(const struct opencl_context *context, const struct binary *binary,
                          struct failure *failure);
cl_command_queue opencl_queue(struct device *device, unsigned stream, struct failure *failure);
cl_int opencl_finish_other_queues(const struct opencl_api *api); /* that calls have made */
bool opencl_prepare_copy(struct prepared_op *kernel, const struct binding *binding,
                         struct failure *failure);
bool opencl_start_copy(struct device *device, const struct prepared_op *kernel, cl_event *event,
                       struct failure *failure);
bool opencl_prepare_call(struct device *device, struct prepared_op *kernel,
                         const struct binding *binding, struct failure *failure);
bool opencl_make_call(struct device *device, struct prepared_op *kernel, struct failure *failure);
/* The elements from `offset` on, as a buffer of their own. */
cl_mem opencl_view(struct device *device, struct memory *memory, size_t offset,
                   struct failure *failure);

/* Calls a function that returns its result, where `device` and `failure` are in scope. */
#define OPENCL_TRY(action, call) opencl_check(device->context.api.call, action, failure)
