/* A device's properties and limits, and the check of a job against those limits. */
#pragma once

#include "job/job.h"

/* The limits that expressions can read as device.NAME. */
enum limit {
    LIMIT_COMPUTE_UNITS,
    LIMIT_MAX_BLOCK,
    LIMIT_SHARED_BYTES,
    LIMIT_CACHE_BYTES,
    LIMIT_MEMORY_BYTES,
    LIMIT_WARP,
    LIMIT_COUNT,
};
extern const char *const limit_names[LIMIT_COUNT];

/* How a device differs from the host's processor. */
struct device_traits {
    bool has_own_memory;         /* its buffers and caches are not the host's */
    bool has_own_cores;          /* its kernels do not run on the worker's threads */
    bool has_parallel_threads;   /* the threads of a block run at once, not one after another */
    bool reports_private_memory; /* its driver tells whether a kernel has any */
    bool opens_slowly;           /* opening it takes longer than a typical compile */
    bool is_integrated;          /* a GPU whose buffers take up the host's memory */
    bool takes_one_context;      /* no two processes can have it open at once */
};

#define GPU_TRAITS                                                                                 \
    {                                                                                              \
        .has_own_memory = true, .has_own_cores = true, .has_parallel_threads = true,               \
        .reports_private_memory = true, .opens_slowly = true                                       \
    }

/* What a job may ask for, and only some devices have. */
enum feature {
    FEATURE_ADDRESSES, /* a kernel can read a buffer's address from a struct or an array */
    FEATURE_IMAGES,
    FEATURE_TENSOR_MAPS,
    FEATURE_CLUSTERS,
    FEATURE_COOPERATIVE,
    FEATURE_CARVEOUT,
    FEATURE_GRAPHS,
    FEATURE_TRACING, /* ksweep sees the device operations that host code starts */
    FEATURE_GROUPS,  /* a case can use it together with others */
    FEATURE_COUNT,
};

#define FEATURE_BIT(feature) (1U << (feature))

struct device_info {
    enum backend_id backend;
    unsigned index; /* among the backend's devices */
    const char *name, *uuid, *driver;
    const char *target; /* devices with the same target can share a binary */
    bool is_gpu;        /* its kind, as users see it; code asks `traits` */
    struct device_traits traits;
    unsigned features;           /* FEATURE_BITs */
    unsigned hidden_before;      /* devices that the driver lists before it, and ksweep does not */
    size_t tensor_map_alignment; /* in a struct; it differs between toolkits */
    unsigned tensor_types;       /* a bit for each enum dtype that its tensor cores multiply */
    bool has_double;
    bool compiles_in_context; /* a compiler must open the device, which is slow */
    bool builds_at_launch;    /* compiles again at the first launch of each block size */
    bool is_sanitized; /* a tool watches the process, so buffers end where their allocations do */
    size_t limits[LIMIT_COUNT];
    size_t max_block[3], max_grid[3];
    /* All last-level caches together, if the cores have several. 0 if no driver tells the size. */
    size_t last_level_bytes;
    size_t constant_bytes, largest_buffer_bytes, texture_elements;
    double peak_gb_per_s; /* an upper bound on memory bandwidth, or 0 if none is known */
};

typedef LIST(struct device_info) device_list;

extern const char *const device_kinds[2]; /* "cpu" and "gpu" */
const char *device_kind(const struct device_info *device);

static inline bool device_has_tensor_cores(const struct device_info *device, enum dtype type) {
    return device->tensor_types >> type & 1;
}

/* Fails with `invalid` or `skipped` for a job that the device cannot run. */
bool device_admits(const struct device_info *device, const struct job *job,
                   struct failure *failure);
/* The part of device_admits for one launch, whose blocks each use `shared_bytes` in all. */
bool device_admits_launch(const struct device_info *device, const struct launch *launch,
                          double shared_bytes, struct failure *failure);
