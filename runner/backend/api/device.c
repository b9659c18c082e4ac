#include "backend/api/device.h"

#include <stdlib.h>

void device_free(struct device *device) {
    free(device->times_us.items);
    arena_release(&device->arena);
    free(device);
}

bool device_take_times(struct device *device, double *times_us, size_t count,
                       struct failure *failure) {
    size_t found = device->times_us.count;
    device->times_us.count = 0;
    for (size_t i = 0; i < count && found == count; i++)
        times_us[i] = device->times_us.items[i];
    return found == count || failure_set(failure, STATUS_CRASHED,
                                         "the timer gave %zu times for %zu launches", found, count);
}

const char *uuid_string(struct arena *arena, const void *bytes) {
    struct text text = {0};
    text_add(&text, "GPU");
    for (int i = 0; i < 16; i++)
        text_format(&text, "%s%02x", i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "",
                    ((const unsigned char *)bytes)[i]);
    return text_finish(&text, arena);
}

double memory_peak_gb_per_s(size_t clock_khz, size_t bus_bits) {
    return 2 * (double)clock_khz * (double)bus_bits / 8 / 1e6;
}

bool symbol_holds(const char *name, size_t size, size_t buffer_bytes, struct failure *failure) {
    return buffer_bytes <= size ||
           failure_set(failure, STATUS_INVALID,
                       "the variable '%s' has %zu bytes, and its buffer %zu", name, size,
                       buffer_bytes);
}

bool symbol_is_missing(const struct buffer *buffer, struct failure *failure) {
    return failure_set(failure, STATUS_COMPILE_ERROR,
                       "the source has no global variable '%s' for the buffer '%s'", buffer->symbol,
                       buffer->name);
}
