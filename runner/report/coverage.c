#include "report/coverage.h"

#include "base/units.h"

/* Whether some finalist shows a smaller time than the one that is ranked above all its rivals. */
static bool is_winner_undercut(const struct dataset *data) {
    group_list groups = rows_group(data->arena, data->rows, row_comparison_group);
    EACH(group, groups) {
        const struct row *winner = rows_fastest(*group);
        EACH(row, *group)
            if ((*row)->is_finalist && (*row)->time.value < winner->time.value)
                return true;
    }
    return false;
}

static void add_search(const struct dataset *data, struct document *document) {
    const struct results *results = data->results;
    const struct search_summary *search = &results->search;
    size_t tried = 0, screened = 0;
    EACH(row, results->rows) {
        tried += row->status != STATUS_PENDING;
        screened += status_has_times(row->status) && row_is_screened(row);
    }
    document_add(document, BLOCK_PARAGRAPH, "A %s search tried %zu of %s in %s.%s",
                 search->strategy, tried, search_size_text(document->arena, search),
                 units_duration(search->spent_s).text,
                 screened ? " Times without an interval are from one restart." : "");
    if (is_winner_undercut(data))
        document_add(document, BLOCK_PARAGRAPH,
                     "The winner was chosen on earlier restarts and then measured afresh, so "
                     "another may show a smaller time.");
    if (search->mixes_problems)
        document_add(document, BLOCK_PARAGRAPH,
                     "The problems outnumbered its budget, so it compared times of different work. "
                     "If an axis does not change what is computed, leave it out of 'problem'.");
}

void coverage_add(const struct results_folder *folder, struct document *document) {
    struct dataset data = dataset_with_arena(&folder->data, document->arena);
    if (folder->results.search.strategy)
        add_search(&data, document);
    if (data.is_unfinished)
        document_add(document, BLOCK_PARAGRAPH,
                     "This run is unfinished, so times may rest on fewer restarts than were asked "
                     "for; 'ksweep resume' finishes it.");
}
