/* On standard error: one redrawn line with an estimate on a terminal, plain lines elsewhere. */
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
    int64_t drawn_ns;

    /* For the estimate: measurements, and the time since the first began. */
    size_t measured, remaining;
    int64_t measuring_since_ns;
};

void progress_init(struct progress *progress);
PRINTF_LIKE(3)
void progress_begin(struct progress *progress, size_t total, const char *format, ...);
/* Begins the activity of measuring, observing or sanitizing the batch. */
void progress_begin_batch(struct supervisor *supervisor, const struct batch *batch);
/* Redraws the line, or prints another, if it is time to. */
void progress_show(struct progress *progress);
void progress_end(struct progress *progress);
/* A line that stays. */
PRINTF_LIKE(2) void progress_note(struct progress *progress, const char *format, ...);
