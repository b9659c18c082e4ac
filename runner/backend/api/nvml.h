/* NVIDIA's management library, for one GPU. */
#pragma once

#include <stdbool.h>

/* Declared here because a toolkit may lack nvml.h; these functions never change. Each returns 0 if
 * all is well. */
struct nvml {
    struct {
        int (*init)(void);
        int (*find)(const char *uuid, void **gpu);
        int (*throttle_reasons)(void *gpu, unsigned long long *reasons);
        int (*processes)(void *gpu, unsigned *count, void *list);
        int (*energy)(void *gpu, unsigned long long *millijoules);
    } api;
    void *gpu; /* NULL without NVML */
};

/* By UUID, which may be NULL, since NVML's numbering ignores CUDA_VISIBLE_DEVICES. */
void nvml_init(struct nvml *nvml, const char *uuid);
