#include "supervisor/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"

static const double REDRAW_MS = 100, PLAIN_LINE_MS = 30000, BEFORE_ESTIMATING_MS = 500;

void progress_init(struct progress *progress) {
    *progress = (struct progress){.is_terminal = isatty(STDERR_FILENO) &&
                                                 !string_equal(getenv("TERM"), "dumb")};
}

static void draw(struct progress *progress) {
    struct text line = {0};
    text_format(&line, "%s: %zu of %zu", progress->activity, progress->done, progress->total);
    if (progress->failed)
        text_format(&line, ", %zu failed", progress->failed);
    double spent_ms = clock_ms_since(progress->measuring_since_ns);
    if (progress->measured && progress->remaining && spent_ms > BEFORE_ESTIMATING_MS)
        text_format(&line, ", about %s left",
                    units_duration(spent_ms / 1e3 * (double)progress->remaining /
                                   (double)progress->measured)
                        .text);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    if (progress->is_terminal)
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line.bytes);
    else if (progress->done)
        fprintf(stderr, "%s\n", line.bytes);
    else
        fprintf(stderr, "%s: %zu to do\n", progress->activity, progress->total);
    text_release(&line);
    progress->drawn_ns = clock_ns();
}

void progress_begin(struct progress *progress, size_t total, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(progress->activity, sizeof progress->activity, format, arguments);
    va_end(arguments);
    progress->done = 0;
    progress->total = total;
    draw(progress);
}

void progress_show(struct progress *progress) {
    if (progress->total &&
        clock_ms_since(progress->drawn_ns) >= (progress->is_terminal ? REDRAW_MS : PLAIN_LINE_MS))
        draw(progress);
}

void progress_end(struct progress *progress) {
    if (progress->is_terminal && progress->total)
        fputs("\r\033[K", stderr);
    progress->total = 0;
}

void progress_note(struct progress *progress, const char *format, ...) {
    va_list arguments;
    progress_end(progress);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}
