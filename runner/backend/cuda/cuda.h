/* The CUDA backend, on the driver API. Each function here is the vtable's member of that name. */
#pragma once

#include "backend/backend.h"
#include "backend/cuda/api.h"

struct device {
    struct cuda_api api;
    struct arena arena;
    CUdevice handle;
    CUstream stream;

    enum timer timer;
    number_list times_us;
    bool is_timing; /* a timed launch has not been waited for */
    int64_t started_ns;
    CUevent start, stop;
    volatile uint32_t *gate; /* the stream waits until this reaches `ticket` */
    CUdeviceptr gate_address;
    uint32_t ticket;
    struct cupti *cupti; /* NULL until it is needed, and if it is not to be had */
    bool cupti_was_tried;
};

struct module {
    CUmodule handle;
};

struct cuda_memory {
    struct memory memory;
    CUdeviceptr address; /* of the front guard */
    CUdeviceptr mapping; /* 0 unless it is a mapped range */
    size_t mapped_bytes, reserved_bytes;
};

struct kernel {
    CUfunction function;
    unsigned grid[3], block[3], shared_bytes;
    uint64_t (*values)[2];
    void **pointers;
    LIST(CUtexObject) textures;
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

struct kernel *cuda_prepare(struct device *device, const struct binding *binding, double *facts,
                            struct failure *failure);
void cuda_discard(struct device *device, struct kernel *kernel);

bool cuda_start_timing(struct device *device, enum timer timer, struct stopwatch *stopwatch,
                       struct failure *failure);
bool cuda_enqueue(struct device *device, struct kernel *kernel, unsigned timed_calls,
                  struct failure *failure);
bool cuda_wait(struct device *device, struct failure *failure);
bool cuda_collect(struct device *device, double *times_us, size_t count,
                  struct stopwatch *stopwatch, struct failure *failure);

/* Calls a driver function, where `device` and `failure` are in scope. */
#define CUDA_TRY(action, call) cuda_check(&device->api, device->api.call, action, failure)
