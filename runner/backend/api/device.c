#include "backend/api/device.h"

#include <math.h>
#include <stdlib.h>

void device_free(struct device *device) {
    free(device->times_us.items);
    arena_release(&device->arena);
    free(device);
}

/* A few readings of a coarse timer lie slightly off its grid, so a common divisor would not find
 * the step. Steady readings of a fine timer may lie on a coarse grid by chance. Those of a coarse
 * one also go back and forth between neighbouring multiples. */
void device_find_tick(struct device *device, struct timer_info *timer_info) {
    static const double ticks_us[COARSE_TICKS] = {0.512, 1, 1.024};
    static const double SHARE = 0.75, LEAST_READINGS = 10, ROUNDING_US = 0.002;
    struct tick_tally *tally = &device->tallies[timer_info->timer];
    tally->count += device->times_us.count;
    for (size_t i = 0; timer_info->timer != TIMER_HOST && i < COARSE_TICKS; i++) {
        EACH(time_us, device->times_us) {
            if (!(fabs(remainder(*time_us, ticks_us[i])) <
                  ROUNDING_US + 0x1p-23 * fmin(*time_us, 1e5)))
                continue;
            tally->on_grid[i]++;
            tally->multiples[i] |= 1ULL << (llround(*time_us / ticks_us[i]) & 63);
        }
        if ((double)tally->on_grid[i] >= fmax(SHARE * (double)tally->count, LEAST_READINGS) &&
            (tally->multiples[i] & tally->multiples[i] >> 1))
            timer_info->tick_us = fmax(timer_info->tick_us, ticks_us[i]);
    }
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

/* An integrated GPU, such as Jetson's, reports a clock that is not its memory's. */
void device_set_peak(struct device_info *info, size_t clock_khz, size_t bus_bits) {
    info->peak_gb_per_s =
        info->traits.is_integrated ? 0 : 2 * (double)clock_khz * (double)bus_bits / 8 / 1e6;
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
