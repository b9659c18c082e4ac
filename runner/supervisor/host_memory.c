#include "supervisor/host_memory.h"

#include "base/units.h"

static const double WORKER_BYTES = 32 << 20; /* before it has a buffer */

/* A worker keeps each buffer's initial values for two inputs, to restore and check it by, and maps
 * expected values. A GPU's buffers come back to the host only if it has no room to check them. */
bool host_memory_fits(const struct device_info *device, const struct job *job, double free_bytes,
                      struct failure *failure) {
    double all = 0, initial = 0, on_host = 0, expected = 0;
    EACH(buffer, job->buffers) {
        double bytes = (double)buffer_bytes(buffer);
        all += bytes;
        initial += init_is_drawn(buffer->init.kind)                              ? 2 * bytes
                   : buffer->role == ROLE_OUT && buffer->check == CHECK_EXPECTED ? 0
                                                                                 : bytes;
        on_host += placement_is_on_host(buffer->placement) ? bytes : 0;
        expected += buffer->check == CHECK_EXPECTED ? bytes : 0;
    }
    if (!device->is_gpu || all > (double)device->limits[LIMIT_MEMORY_BYTES] / 4)
        on_host = all;
    double needed = initial + on_host + expected + WORKER_BYTES;
    return needed <= free_bytes ||
           failure_set(failure, STATUS_INVALID,
                       "%s of buffers need %s of host memory with their copies, and %s is free",
                       units_bytes(all).text, units_bytes(needed).text,
                       units_bytes(free_bytes).text);
}
