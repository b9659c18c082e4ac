/* Chooses between a device's time stamps and the host's clock. */
#pragma once

#include "backend/api/device.h"

enum stamps_verdict { STAMPS_UNTESTED, STAMPS_TRUE, STAMPS_FALSE };
enum { STAMPED_FILL_BYTES = 1 << 16 };

struct stamped_fill {
    int64_t before_ns, after_ns; /* by the host's clock */
    uint64_t start_ns, end_ns;   /* by the device's; 0 if it gives none */
};

/* Fills STAMPED_FILL_BYTES of the device's memory, waits, and sets the device's two stamps. */
typedef bool stamped_filler(void *argument, struct stamped_fill *fill, struct failure *failure);

/* For `start_timing`: sets `timer_info`, with the host's timer if the stamps disagree with it. The
 * first call that needs the stamps tests them, and sets `verdict`. */
bool stamps_choose_timer(enum stamps_verdict *verdict, stamped_filler *run_fill, void *argument,
                         double tick_ns, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure);
