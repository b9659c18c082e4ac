/* Tells from an architecture's name and a cubin what the driver would tell on such a GPU. */
#include "backend/api/preview.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cuda/cubin.h"
#include "backend/cuda/cuda.h"

static unsigned architecture_of(const struct device_info *device) {
    return (unsigned)strtoul(device->target + strlen("sm_"), NULL, 10);
}

/* The most that a block can ask for, from the CUDA C++ Programming Guide. */
static size_t shared_kib(unsigned architecture) {
    if (architecture < 80)
        return architecture < 70 ? 48 : architecture == 75 ? 64 : 96;
    if (architecture == 80 || architecture == 87)
        return 163;
    return architecture < 90 || architecture / 10 == 12 ? 99 : 227;
}

static bool describe(struct device_info *device, struct error *error) {
    const char *number = string_starts(device->target, "sm_") ? device->target + strlen("sm_") : "";
    size_t digits = strspn(number, "0123456789");
    const char *suffix = number + digits;
    if (digits < 2 || digits > 3 || (*suffix && (!strchr("af", *suffix) || suffix[1])))
        return error_set(error, "--compile takes an architecture such as sm_90, not '%s'",
                         device->target);
    unsigned architecture = architecture_of(device);
    device->limits[LIMIT_SHARED_BYTES] = shared_kib(architecture) << 10;
    cuda_set_features(device, architecture >= 60, architecture >= 90);
    return true;
}

/* A multiprocessor has four register files. A warp takes its registers from one, in whole units. */
static size_t max_block_of(const struct device_info *device, const struct cubin_kernel *kernel) {
    enum { FILES = 4, FILE_REGISTERS = 16384, UNIT = 256 };
    size_t warp = device->limits[LIMIT_WARP], most = device->limits[LIMIT_MAX_BLOCK];
    size_t per_warp = round_up(kernel->registers * warp, UNIT);
    size_t limits[] = {per_warp ? FILE_REGISTERS / per_warp * FILES * warp : 0,
                       kernel->max_block[0] * kernel->max_block[1] * kernel->max_block[2],
                       kernel->required_block[0] * kernel->required_block[1] *
                           kernel->required_block[2]};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        most = limits[i] && limits[i] < most ? limits[i] : most;
    return most;
}

static bool has_shape(const char *what, const size_t *given, const size_t *required,
                      struct failure *failure) {
    return !given[0] || !required[0] || !memcmp(given, required, 3 * sizeof *given) ||
           failure_set(failure, STATUS_INVALID, "the kernel needs a %s of %zu x %zu x %zu", what,
                       required[0], required[1], required[2]);
}

static bool admits_cluster(const struct cubin_kernel *kernel, const size_t *cluster,
                           struct failure *failure) {
    enum { MAX_BLOCKS = 16 };
    size_t most = kernel->max_cluster ? kernel->max_cluster : MAX_BLOCKS;
    return (double)cluster[0] * (double)cluster[1] * (double)cluster[2] <= (double)most ||
           failure_set(failure, STATUS_INVALID, "a cluster of this kernel has at most %zu blocks",
                       most);
}

static bool admit_kernel(const struct device_info *device, const struct cubin_kernel *kernel,
                         const struct launch *launch, double *metrics, struct failure *failure) {
    metrics[METRIC_REGISTERS] = (double)kernel->registers;
    metrics[METRIC_LOCAL_BYTES] = (double)kernel->local_bytes;
    metrics[METRIC_SHARED_BYTES] = (double)kernel->shared_bytes + (double)launch->shared_bytes;
    metrics[METRIC_KERNEL_MAX_BLOCK] = (double)max_block_of(device, kernel);
    struct launch whole = *launch;
    if (kernel->required_cluster[0])
        memcpy(whole.cluster, kernel->required_cluster, sizeof whole.cluster);
    return has_shape("block", launch->block, kernel->required_block, failure) &&
           has_shape("cluster", launch->cluster, kernel->required_cluster, failure) &&
           admits_cluster(kernel, whole.cluster, failure) &&
           cuda_admits_block(launch->block[0] * launch->block[1] * launch->block[2], metrics,
                             failure) &&
           device_admits_launch(device, &whole, metrics[METRIC_SHARED_BYTES], failure);
}

static bool admit(const struct device_info *device, const struct binary *binary,
                  const struct launch *launch, double *metrics, struct failure *failure) {
    struct arena arena = {0};
    struct cubin cubin = cubin_read(&arena, binary);
    struct cubin_kernel kernel = cubin_kernel(&arena, &cubin, binary->entry);
    unsigned built = cubin.architecture, own = architecture_of(device);
    metrics[METRIC_SPILLED_BYTES] = binary->spilled_bytes;
    bool ok = admit_kernel(device, &kernel, launch, metrics, failure);
    arena_release(&arena);
    if (built / 10 == own / 10 && built <= own)
        return ok;
    return failure_set(failure, STATUS_SKIPPED,
                       "the kernel was compiled for another kind of GPU, sm_%u", built);
}

static size_t variable_bytes(const struct binary *binary, const char *name) {
    struct arena arena = {0};
    elf_symbol_list symbols = cubin_read(&arena, binary).symbols;
    size_t size = 0;
    EACH(symbol, symbols)
        if (ELF64_ST_TYPE(symbol->header.st_info) != STT_FUNC && string_equal(symbol->name, name))
            size = symbol->header.st_size;
    arena_release(&arena);
    return size;
}

const struct preview_ops cuda_preview = {describe, admit, variable_bytes};
