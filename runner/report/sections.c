#include "report/sections.h"

#include <ctype.h>
#include <math.h>

#include "analysis/ceilings.h"
#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "base/units.h"

/* Warns where a reference checks less than the reader would assume. */
static void add_weak_checks(const struct dataset *data, struct document *document) {
    static const double SMALL_SHARE = 0.5;
    string_list reasons = {0};
    double least = 1;
    EACH(row, data->rows) {
        if ((*row)->status == STATUS_UNVERIFIED && (*row)->reason)
            strings_add_once(data->arena, &reasons, (*row)->reason);
        if ((*row)->status == STATUS_OK)
            least = fmin(least, (*row)->metrics[METRIC_COMPARED_SHARE]);
    }
    if (reasons.count)
        document_add(document, BLOCK_PARAGRAPH, "Cases are unverified because %s.",
                     strings_join(data->arena, reasons, ", and "));
    if (least < SMALL_SHARE)
        document_add(
            document, BLOCK_PARAGRAPH,
            "As little as %.2g%% of a case's output was compared: the reference leaves the "
            "rest unwritten.",
            100 * least);
}

/* Whether some finalist shows a smaller time than the winner of its comparison group. */
static bool is_winner_undercut(const struct dataset *data) {
    group_list groups = rows_group(data->arena, data->rows, row_comparison_group);
    EACH(group, groups) {
        const struct row *winner = rows_fastest(*group);
        if (LIST_ANY(row, *group, (*row)->is_finalist && (*row)->time.value < winner->time.value))
            return true;
    }
    return false;
}

static void add_search(const struct dataset *data, struct document *document) {
    const struct results *results = data->results;
    const struct search_summary *search = &results->search;
    size_t tried = LIST_COUNT(row, results->rows, row->status != STATUS_PENDING);
    bool screened =
        LIST_ANY(row, results->rows, status_has_times(row->status) && row_is_screened(row));
    document_add(document, BLOCK_PARAGRAPH, "%s tried %zu of %s in %s.%s",
                 search_name(document->arena, search), tried,
                 search_size_text(document->arena, search), units_duration(search->spent_s).text,
                 screened ? " Times without an interval are from one restart." : "");
    if (search->objective)
        document_add(document, BLOCK_PARAGRAPH,
                     "It minimized %s, so a winner need not be the fastest case.",
                     search->objective);
    else if (is_winner_undercut(data))
        document_add(document, BLOCK_PARAGRAPH,
                     "The winner was chosen on earlier restarts and then measured afresh, so "
                     "another may show a smaller time.");
    if (search->mixes_problems)
        document_add(document, BLOCK_PARAGRAPH,
                     "The problems outnumbered its budget, so it compared times of different work. "
                     "If an axis does not change what is computed, leave it out of 'problem'.");
}

void overview_add(const struct dataset *data, struct document *document) {
    const char *devices = describe_devices(data, data->rows);
    if (*devices)
        document_add(document, BLOCK_PARAGRAPH, "%s", devices);
    bool lacks_checks = LIST_ANY(row, data->rows, (*row)->status == STATUS_UNVERIFIED);
    document_add(document, BLOCK_PARAGRAPH, "%s%s", describe_statuses(data),
                 lacks_checks ? " (no reference checks the values of unverified cases)" : "");
    add_weak_checks(data, document);
    if (data->results->search.strategy)
        add_search(data, document);
    if (data->is_unfinished)
        document_add(document, BLOCK_PARAGRAPH,
                     "This run is unfinished, so times may rest on fewer restarts than were asked "
                     "for; 'ksweep resume' finishes it.");
}

/* Such as "3100 GB/s and 51000 GFLOP/s (cuda)". */
static const char *describe_roof(struct arena *arena, const struct roof *roof) {
    const struct ceiling *ceiling = roof->row->ceiling;
    const char *memory = describe_measure(arena, COLUMN_GB_PER_S, ceiling->gb_per_s);
    const char *arithmetic = describe_measure(arena, COLUMN_GFLOP_PER_S, ceiling->gflop_per_s);
    return arena_format(arena, "%s%s%s%s", memory, *memory && *arithmetic ? " and " : "",
                        arithmetic, *roof->name ? arena_format(arena, " (%s)", roof->name) : "");
}

void ceilings_add_line(const struct dataset *data, struct document *document) {
    roof_list roofs = ceilings_of(data, data->rows);
    string_list devices = {0}, highest = {0};
    EACH(roof, roofs) {
        strings_add_once(data->arena, &devices,
                         describe_devices(data, (row_list){&roof->row, 1, 0}));
        if (devices.count > highest.count)
            LIST_ADD(data->arena, highest, describe_roof(data->arena, roof));
    }
    if (highest.count)
        document_add(document, BLOCK_PARAGRAPH, "Ceilings: %s",
                     strings_join(data->arena, highest, "; "));
}

void ceilings_add_table(const struct dataset *data, struct document *document) {
    roof_list roofs = ceilings_of(data, data->rows);
    struct arena *arena = data->arena;
    struct table table = {.arena = arena};
    table_add_column(&table, "of", false);
    table_add_column(&table, "memory", true);
    table_add_column(&table, "arithmetic", true);
    EACH(roof, roofs) {
        const struct ceiling *ceiling = roof->row->ceiling;
        table_add_row(&table, TONE_PLAIN, false);
        table_add_text(&table, roof->name);
        table_add_number(&table, describe_measure(arena, COLUMN_GB_PER_S, ceiling->gb_per_s),
                         ceiling->gb_per_s);
        table_add_number(&table, describe_measure(arena, COLUMN_GFLOP_PER_S, ceiling->gflop_per_s),
                         ceiling->gflop_per_s);
    }
    if (roofs.count)
        document_add(document, BLOCK_HEADING, "Measured ceilings");
    document_add_table(document, table);
}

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
    bool differ = LIST_ANY(row, rows, !string_equal((*row)->reason, first->reason));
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
        bool is_failure = status_is_failure(row->status) && !(is_expected && is_expected[i]);
        row_list *list = is_failure ? &failed : &others;
        if (!status_has_times(row->status))
            LIST_ADD(data->arena, *list, row);
    }
    group_list causes = rows_group(data->arena, failed, cause_of);
    group_list lesser = rows_group(data->arena, others, cause_of);
    size_t failures = causes.count;
    LIST_ADD_ALL(data->arena, causes, lesser);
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

/* Such as "1410 to 1980 MHz", over all restarts of the rows. Empty without readings. */
static const char *range_of(struct arena *arena, row_list rows, bool is_clock) {
    double least = NAN, most = NAN;
    EACH(row, rows)
        EACH(restart, (*row)->restarts) {
            least = fmin(least, is_clock ? restart->clock_mhz : restart->temperature_c);
            most = fmax(most, is_clock ? restart->clock_mhz : restart->temperature_c);
        }
    const char *unit = is_clock ? "MHz" : "degrees C";
    return isnan(least)   ? ""
           : least < most ? arena_format(arena, "%.0f to %.0f %s", least, most, unit)
                          : arena_format(arena, "%.0f %s", least, unit);
}

/* Adds the GPU's clock and temperature to a warning that they may explain. */
static const char *with_state(struct arena *arena, const char *meaning, enum warning warning,
                              row_list rows) {
    const char *clock = range_of(arena, rows, true), *heat = range_of(arena, rows, false);
    bool may_explain = warning == WARNING_THROTTLED || warning == WARNING_RESTARTS_DISAGREE ||
                       warning == WARNING_NODES_DISAGREE || warning == WARNING_IMPRECISE ||
                       warning == WARNING_BUSY_DEVICE;
    return may_explain && *clock ? arena_format(arena, "%s (the GPU ran at %s%s%s)", meaning, clock,
                                                *heat ? " and " : "", heat)
                                 : meaning;
}

void warnings_add(const struct dataset *data, struct document *document) {
    key_list axes = axes_varying(data, data->rows);
    bool is_first = true;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++) {
        row_list rows =
            LIST_FILTER(data->arena, row, data->rows, (*row)->warnings & WARNING_BIT(warning));
        if (!rows.count)
            continue;
        if (is_first) {
            document_add(document, BLOCK_HEADING, "Warnings");
            document_add(document, BLOCK_ITEMS, "%s", "");
        }
        is_first = false;
        document_add_item(
            document,
            (struct item){warning_names[warning], TONE_DOUBTFUL, which(data, rows, axes),
                          with_state(data->arena, meaning_of(data, warning), warning, rows)});
    }
}

void findings_add(finding_list findings, struct document *document) {
    if (findings.count)
        document_add(document, BLOCK_HEADING, "Findings");
    EACH(finding, findings) {
        if (finding == findings.items || !string_equal(finding->subject, finding[-1].subject))
            document_add(document, BLOCK_ITEMS, "%s", finding->subject);
        document_add_item(document,
                          (struct item){finding->topic, TONE_PLAIN, "", finding->sentence});
    }
}

static void add_statement(const struct claim_result *result, struct document *document) {
    document_add(document, BLOCK_ITEMS, "%s%s", result->statement,
                 result->is_required ? "" : " (not required)");
}

static void add_verdict(const struct group_verdict *group, struct document *document) {
    static const enum tone tones[] = {TONE_GOOD, TONE_BAD, TONE_DOUBTFUL, TONE_QUIET};
    document_add_item(document, (struct item){verdict_names[group->verdict], tones[group->verdict],
                                              group->name, group->evidence});
}

static void add_claim(const struct claim_result *result, struct document *document) {
    add_statement(result, document);
    EACH(group, result->groups)
        add_verdict(group, document);
    if (!string_equal(result->test, result->statement))
        document_add(document, BLOCK_NOTE, "Test: %s", result->test);
}

/* One line for the groups where it holds, and evidence for the others that ran. */
static void add_brief_claim(const struct claim_result *result, struct document *document) {
    const struct group_verdict *first = result->groups.items;
    string_list held = {0};
    bool any_ran = false;
    add_statement(result, document);
    EACH(group, result->groups) {
        any_ran |= group->verdict != VERDICT_NOT_RUN;
        if (group->verdict == VERDICT_HOLDS)
            LIST_ADD(document->arena, held, *group->name ? group->name : group->evidence);
        else if (group->verdict != VERDICT_NOT_RUN)
            add_verdict(group, document);
    }
    if (held.count)
        add_verdict(
            &(struct group_verdict){VERDICT_HOLDS, "", strings_join(document->arena, held, "; ")},
            document);
    if (!any_ran && first)
        add_verdict(&(struct group_verdict){VERDICT_NOT_RUN, "", first->evidence}, document);
}

void claims_add(const struct claim_results *claims, bool is_brief, struct document *document) {
    if (claims->all.count)
        document_add(document, BLOCK_HEADING, "Claims");
    EACH(result, claims->all)
        (is_brief ? add_brief_claim : add_claim)(result, document);
}

void run_json_add_table(const struct run_json *run, struct document *document) {
    provenance_lines lines = run_json_lines(run, document->arena);
    struct table table = {.arena = document->arena};
    table_add_column(&table, "what", false);
    table_add_column(&table, "value", false);
    EACH(line, lines) {
        table_add_row(&table, TONE_PLAIN, false);
        table_add_text(&table, line->name);
        table_add_text(&table, line->value);
    }
    document_add(document, BLOCK_HEADING, "Provenance");
    document_add_table(document, table);
}
