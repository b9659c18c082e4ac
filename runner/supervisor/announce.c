/* What the progress line calls a batch. */
#include "base/units.h"
#include "supervisor/stages.h"

static const char *search_progress(struct supervisor *supervisor) {
    const struct search_terms *terms = &supervisor->plan->experiment->measuring.search;
    const struct results *results = supervisor->journal->results;
    struct text text = {0};
    size_t tried = 0;
    EACH(row, results->rows)
        tried += row->status != STATUS_PENDING &&
                 row->summary.parameters[PARAMETER_DEVICE].kind != VALUE_NONE;
    text_format(&text, "%zu", tried);
    if (terms->cases != SIZE_MAX)
        text_format(&text, " of %zu", terms->cases);
    text_format(&text, " cases tried in %s", units_duration(results->search.spent_s).text);
    return text_finish(&text, &supervisor->arena);
}

void batch_announce(struct supervisor *supervisor, const struct batch *batch) {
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
