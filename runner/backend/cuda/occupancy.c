/* How much of the device a launch can fill, and what stops it from filling more. */
#include <cuda_occupancy.h>
#include <math.h>

#include "backend/cuda/cuda.h"

#define DEVICE(name) cuda_attribute(&device->api, device->handle, CU_DEVICE_ATTRIBUTE_##name)
#define KERNEL(name) cuda_kernel_attribute(device, op, CU_FUNC_ATTRIBUTE_##name)

/* The driver tells only how many blocks fit; the toolkit's calculator also tells why. NaN for a GPU
 * that it does not know, or where the two disagree. */
static double find_bound(struct cuda_device *device, const struct cuda_op *op, int block,
                         int resident) {
    cudaOccDeviceProp limits = {
        .computeMajor = (int)DEVICE(COMPUTE_CAPABILITY_MAJOR),
        .computeMinor = (int)DEVICE(COMPUTE_CAPABILITY_MINOR),
        .maxThreadsPerBlock = (int)DEVICE(MAX_THREADS_PER_BLOCK),
        .maxThreadsPerMultiprocessor = (int)DEVICE(MAX_THREADS_PER_MULTIPROCESSOR),
        .regsPerBlock = (int)DEVICE(MAX_REGISTERS_PER_BLOCK),
        .regsPerMultiprocessor = (int)DEVICE(MAX_REGISTERS_PER_MULTIPROCESSOR),
        .warpSize = (int)DEVICE(WARP_SIZE),
        .sharedMemPerBlock = DEVICE(MAX_SHARED_MEMORY_PER_BLOCK),
        .sharedMemPerMultiprocessor = DEVICE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        .numSms = (int)DEVICE(MULTIPROCESSOR_COUNT),
        .sharedMemPerBlockOptin = DEVICE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .reservedSharedMemPerBlock = DEVICE(RESERVED_SHARED_MEMORY_PER_BLOCK),
    };
    cudaOccFuncAttributes needs = {
        .maxThreadsPerBlock = (int)KERNEL(MAX_THREADS_PER_BLOCK),
        .numRegs = (int)KERNEL(NUM_REGS),
        .sharedSizeBytes = KERNEL(SHARED_SIZE_BYTES),
        .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
        .maxDynamicSharedSizeBytes = KERNEL(MAX_DYNAMIC_SHARED_SIZE_BYTES),
    };
    cudaOccDeviceState state = {.carveoutConfig = op->carveout};
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &needs, &state, block,
                                                op->shared_bytes) != CUDA_OCC_SUCCESS ||
        result.activeBlocksPerMultiprocessor != resident)
        return NAN;
    /* Of several, the first that no saving of the later ones would lift. */
    return result.limitingFactors & OCC_LIMIT_WARPS       ? BOUND_WARPS
           : result.limitingFactors & OCC_LIMIT_BLOCKS    ? BOUND_BLOCKS
           : result.limitingFactors & OCC_LIMIT_REGISTERS ? BOUND_REGISTERS
                                                          : BOUND_SHARED;
}

bool cuda_admits_block(size_t block, const double *metrics, struct failure *failure) {
    return (double)block <= metrics[METRIC_KERNEL_MAX_BLOCK] ||
           failure_set(
               failure, STATUS_INVALID,
               "a block of %zu threads is over this kernel's limit of %.0f, set by its %.0f "
               "registers or its launch bounds",
               block, metrics[METRIC_KERNEL_MAX_BLOCK], metrics[METRIC_REGISTERS]);
}

bool cuda_read_limits(struct cuda_device *device, const struct cuda_op *op, double *metrics,
                      struct failure *failure) {
    size_t block = (size_t)op->block[0] * op->block[1] * op->block[2];
    size_t max_block = KERNEL(MAX_THREADS_PER_BLOCK), warp = DEVICE(WARP_SIZE);
    metrics[METRIC_REGISTERS] = (double)KERNEL(NUM_REGS);
    metrics[METRIC_LOCAL_BYTES] = (double)KERNEL(LOCAL_SIZE_BYTES);
    metrics[METRIC_SHARED_BYTES] = (double)(KERNEL(SHARED_SIZE_BYTES) + op->shared_bytes);
    metrics[METRIC_KERNEL_MAX_BLOCK] = (double)max_block;
    metrics[METRIC_BLOCK_MULTIPLE] = (double)warp;
    if (!cuda_admits_block(block, metrics, failure))
        return false;
    int resident = 0;
    if (!CUDA_TRY("preparing the launch",
                  cuOccupancyMaxActiveBlocksPerMultiprocessor(&resident, op->function, (int)block,
                                                              op->shared_bytes)))
        return false;
    double blocks = (double)op->grid[0] * op->grid[1] * op->grid[2];
    metrics[METRIC_OCCUPANCY] =
        resident * (double)round_up(block, warp) / (double)DEVICE(MAX_THREADS_PER_MULTIPROCESSOR);
    metrics[METRIC_OCCUPANCY_BOUND] = find_bound(device, op, (int)block, resident);
    metrics[METRIC_WAVES] =
        resident ? blocks / resident / (double)DEVICE(MULTIPROCESSOR_COUNT) : NAN;
    size_t room = (size_t)resident * DEVICE(MULTIPROCESSOR_COUNT);
    return !op->is_cooperative || blocks <= (double)room ||
           failure_set(
               failure, STATUS_INVALID,
               "a cooperative grid of %.0f blocks cannot be resident; the device holds %zu of them",
               blocks, room);
}
