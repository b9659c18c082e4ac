/* Shows a run's progress on standard error. A terminal gets one line that is redrawn. Anything else
 * gets a plain line every ten seconds, so a short run prints none. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

struct supervisor;
struct batch;

struct progress {
    bool is_terminal;
    char activity[160];
    size_t done, total; /* of the activity */
    size_t failed;
    int64_t drawn_ns; /* when the last line was shown, or else when the run began */

    /* For the estimate of the time left. */
    size_t measured, remaining;
    int64_t measuring_since_ns;
};

/* Resets the counts. Start from a zeroed one. */
void progress_init(struct progress *progress);
PRINTF_LIKE(3)
void progress_begin(struct progress *progress, size_t total, const char *format, ...);
/* Sets the counts, and begins the activity unless it is the present one. */
void progress_count(struct progress *progress, size_t done, size_t total, const char *activity);
/* Begins the activity of measuring, observing or sanitizing the batch. */
void progress_begin_batch(struct supervisor *supervisor, const struct batch *batch);
/* Redraws the line, or prints another, if it is time to. */
void progress_show(struct progress *progress);
void progress_end(struct progress *progress);
/* Prints a line at once, which is not drawn over. */
PRINTF_LIKE(2) void progress_note(struct progress *progress, const char *format, ...);
