#include "supervisor/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "supervisor/supervisor.h"

static const double REDRAW_MS = 100, PLAIN_LINE_MS = 10000, BEFORE_ESTIMATING_MS = 500;

void progress_init(struct progress *progress) {
    int64_t drawn_ns = progress->drawn_ns ? progress->drawn_ns : clock_ns();
    *progress = (struct progress){isatty(STDERR_FILENO) && !string_equal(getenv("TERM"), "dumb"),
                                  .drawn_ns = drawn_ns};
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
    else
        fprintf(stderr, "%s\n", line.bytes);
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
    if (progress->is_terminal)
        draw(progress);
}

void progress_count(struct progress *progress, size_t done, size_t total, const char *activity) {
    if (progress->total != total || !string_equal(progress->activity, activity))
        progress_begin(progress, total, "%s", activity);
    progress->done = done;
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

static const char *search_progress(struct supervisor *supervisor) {
    const struct search_terms *terms = &supervisor->plan->experiment->measuring.search;
    const struct results *results = supervisor->journal->results;
    struct text text = {0};
    text_format(
        &text, "%zu",
        LIST_COUNT(row, results->rows, row->status != STATUS_PENDING && row_has_device(row)));
    if (terms->cases != SIZE_MAX)
        text_format(&text, " of %zu", terms->cases);
    text_format(&text, " cases tried in %s", units_duration(results->search.spent_s).text);
    return text_finish(&text, &supervisor->arena);
}

void progress_begin_batch(struct supervisor *supervisor, const struct batch *batch) {
    const struct row *first = &supervisor->journal->results->rows.items[batch->rows.items[0]];
    const struct value device = first->summary.parameters[PARAMETER_DEVICE];
    const char *where = first->summary.parameters[PARAMETER_BACKEND].word;
    struct progress *progress = &supervisor->progress;
    if (device.kind == VALUE_NONE) {
        progress_end(progress);
        return;
    }
    if (supervisor->plan->device_sets.count > 1)
        where = arena_format(&supervisor->arena, "%s (%s)", where, device.word);
    size_t count = batch->rows.count;
    unsigned restarts = supervisor->plan->experiment->measuring.restarts;
    unsigned restart = row_restarts_in_stage(first) + 1;
    if (batch->sanitizes)
        progress_begin(progress, count, "Sanitizing on %s", where);
    else if (batch->observes)
        progress_begin(progress, count, "Observing on %s", where);
    else if (row_stage(first) == STAGE_SCREENING)
        progress_begin(progress, count, "Searching on %s (%s), round %u", where,
                       search_progress(supervisor), first->summary.coordinates->round);
    else if (restart > restarts)
        progress_begin(progress, count, "Narrowing intervals on %s, restart %u", where, restart);
    else
        progress_begin(progress, count, "%s on %s, restart %u of %u",
                       first->is_selected   ? "Confirming"
                       : first->is_finalist ? "Measuring finalists"
                                            : "Measuring",
                       where, restart, restarts);
}
