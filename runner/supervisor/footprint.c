#include "supervisor/footprint.h"

#include "base/units.h"

static const double WORKER_BYTES = 32 << 20; /* before it has a buffer */

/* A worker keeps an image of each buffer to restore and check it by, and maps expected values.
 * A GPU's buffers come back to the host only if it has no room to check them itself. */
bool footprint_fits(const struct device_info *device, const struct job *job, double free_bytes,
                    struct failure *failure) {
    double images = 0, on_host = 0, expected = 0;
    EACH(buffer, job->buffers) {
        double bytes = (double)buffer_bytes(buffer);
        images += bytes;
        on_host += placement_is_on_host(buffer->placement) ? bytes : 0;
        expected += buffer->check == CHECK_EXPECTED ? bytes : 0;
    }
    if (!device->is_gpu || images > (double)device->limits[LIMIT_MEMORY_BYTES] / 4)
        on_host = images;
    double needed = images + on_host + expected + WORKER_BYTES;
    return needed <= free_bytes ||
           failure_set(failure, STATUS_INVALID,
                       "%s of buffers need %s of host memory with their copies, and %s is free",
                       units_bytes(images).text, units_bytes(needed).text,
                       units_bytes(free_bytes).text);
}
