#include "report/failures.h"

#include <ctype.h>

#include "analysis/dataset/describe.h"
#include "base/file.h"

/* Reasons that differ only in their numbers have one cause. */
static uint64_t cause_of(const struct row *row) {
    uint64_t hash = hash_number(1, row->status);
    bool in_number = false; /* which may go on in letters, as 0x1f and 1e9 do */
    for (const char *at = row->reason ? row->reason : ""; *at; at++) {
        bool is_letter = isalpha((unsigned char)*at);
        in_number = isdigit((unsigned char)*at) || (in_number && is_letter);
        hash = is_letter && !in_number ? hash_number(hash, (unsigned char)*at) : hash;
    }
    return hash;
}

static const char *which(const struct dataset *data, row_list rows, key_list axes) {
    const char *count = describe_count(data->arena, rows.count, "case");
    const char *settings = describe_rows(data, rows, axes);
    return *settings ? arena_format(data->arena, "%s: %s", count, settings) : count;
}

static struct item item_of(const struct dataset *data, row_list rows, key_list axes,
                           const char *folder, enum tone tone) {
    const struct row *first = rows.items[0];
    struct text detail = {0};
    bool differ = false;
    EACH(row, rows)
        differ |= !string_equal((*row)->reason, first->reason);
    text_format(&detail, "%s%s", differ ? "such as: " : "", first->reason ? first->reason : "");
    const char *log = arena_format(data->arena, "logs/%s.log", row_name(first->summary.id).text);
    if (tone == TONE_BAD && file_exists(path_join(data->arena, folder, log)))
        text_format(&detail, " (%s)", log);
    const char *cases = which(data, rows, axes);
    if (tone != TONE_BAD && status_is_failure(first->status))
        cases = arena_format(data->arena, "%s (as a claim expects)", cases);
    return (struct item){status_names[first->status], tone, cases,
                         text_finish(&detail, data->arena)};
}

void failures_add(const struct dataset *data, const bool *is_expected, const char *folder,
                  size_t most, struct document *document) {
    row_list failed = {0}, others = {0};
    for (size_t i = 0; i < data->rows.count; i++) {
        const struct row *row = data->rows.items[i];
        row_list *list = status_is_failure(row->status) && !is_expected[i] ? &failed : &others;
        if (!status_has_times(row->status))
            LIST_ADD(data->arena, *list, row);
    }
    group_list causes = rows_group(data->arena, failed, cause_of);
    group_list lesser = rows_group(data->arena, others, cause_of);
    size_t failures = causes.count;
    EACH(cause, lesser)
        LIST_ADD(data->arena, causes, *cause);
    if (!causes.count)
        return;
    key_list axes = axes_varying(data, data->rows);
    document_add(document, BLOCK_HEADING, failures ? "Failures" : "Cases without times");
    document_add(document, BLOCK_ITEMS, "%s", "");
    for (size_t i = 0; i < causes.count && i < most; i++)
        document_add_item(document, item_of(data, causes.items[i], axes, folder,
                                            i < failures ? TONE_BAD : TONE_QUIET));
    if (causes.count > most)
        document_add(document, BLOCK_NOTE, "%s in results.csv.",
                     describe_count(data->arena, causes.count - most, "more cause"));
}

static const char *meaning_of(const struct dataset *data, enum warning warning) {
    string_list names = {0};
    EACH(setting, data->results->parameters)
        if (warning == WARNING_SAME_CODE && setting->has_no_effect)
            LIST_ADD(data->arena, names, setting->name);
    return !names.count ? warning_meanings[warning]
                        : arena_format(data->arena,
                                       "every value of %s gives the same program. Is the name "
                                       "misspelt, or does a header define it again?",
                                       strings_join(data->arena, names, ", and of "));
}

void warnings_add(const struct dataset *data, struct document *document) {
    key_list axes = axes_varying(data, data->rows);
    bool is_first = true;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++) {
        row_list rows = {0};
        EACH(row, data->rows)
            if ((*row)->warnings & WARNING_BIT(warning))
                LIST_ADD(data->arena, rows, *row);
        if (!rows.count)
            continue;
        if (is_first) {
            document_add(document, BLOCK_HEADING, "Warnings");
            document_add(document, BLOCK_ITEMS, "%s", "");
        }
        is_first = false;
        document_add_item(document,
                          (struct item){warning_names[warning], TONE_DOUBTFUL,
                                        which(data, rows, axes), meaning_of(data, warning)});
    }
}
