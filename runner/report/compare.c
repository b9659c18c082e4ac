#include "report/compare.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "base/units.h"
#include "render/chart/draw.h"
#include "results/csv_files.h"

enum { CASES_ON_A_TERMINAL = 40, CASES_ON_A_PAGE = 10000 };

typedef LIST(const struct case_pair *) pair_order;

/* The most important outcome comes first. */
static const struct outcome_style {
    int outcome;
    enum tone tone;
    size_t colour;
} styles[OUTCOME_COUNT] = {
    {OUTCOME_BROKEN, TONE_BAD, 0},        {OUTCOME_LOST, TONE_BAD, 0},
    {OUTCOME_UNVERIFIED, TONE_BAD, 3},    {CHANGE_SLOWER, TONE_BAD, 1},
    {CHANGE_FASTER, TONE_GOOD, 0},        {OUTCOME_FIXED, TONE_GOOD, 0},
    {OUTCOME_ONLY_OLD, TONE_QUIET, 0},    {OUTCOME_ONLY_NEW, TONE_QUIET, 0},
    {CHANGE_INCONCLUSIVE, TONE_PLAIN, 7}, {CHANGE_SAME, TONE_PLAIN, 6},
    {OUTCOME_UNTIMED, TONE_QUIET, 0},
};

static const struct outcome_style *style_of(const struct case_pair *pair) {
    const struct outcome_style *style = styles;
    while (style->outcome != (int)pair->outcome)
        style++;
    return style;
}

static int by_ratio(const void *a, const void *b) {
    const struct case_pair *p = *(const struct case_pair *const *)a,
                           *q = *(const struct case_pair *const *)b;
    return p->ratio.value > q->ratio.value   ? -1
           : p->ratio.value < q->ratio.value ? 1
                                             : (p > q) - (p < q);
}

static int by_importance(const void *a, const void *b) {
    const struct case_pair *p = *(const struct case_pair *const *)a,
                           *q = *(const struct case_pair *const *)b;
    if (p->outcome != q->outcome)
        return (int)(style_of(p) - style_of(q));
    return (int)p->outcome == CHANGE_FASTER ? by_ratio(b, a) : by_ratio(a, b);
}

static pair_order sorted(struct arena *arena, pair_list pairs,
                         int (*order)(const void *, const void *)) {
    pair_order pointers = {0};
    EACH(pair, pairs)
        LIST_ADD(arena, pointers, pair);
    LIST_SORT(pointers, order);
    return pointers;
}

static void add_side(struct table *table, const struct row *row) {
    if (row && status_has_times(row->status))
        table_add_number(table, units_time(row->time.value).text, row->time.value);
    else
        table_add_text(table, row ? status_names[row->status] : "");
}

static bool pair_joins_two_cases(const struct case_pair *pair) {
    return pair->old && pair->new && pair->old->summary.id != pair->new->summary.id;
}

static void add_pair(const struct comparison *comparison, const struct case_pair *pair,
                     struct table *table) {
    struct arena *arena = comparison->arena;
    struct estimate ratio = pair->ratio;
    table_add_row(table, style_of(pair)->tone, false);
    EACH(name, comparison->axes) {
        struct value value = pair_parameter(comparison, pair, *name);
        table->columns.items[name - comparison->axes.items].is_numeric |= value_is_number(value);
        struct value before = pair_joins_two_cases(pair)
                                  ? results_parameter(&comparison->old->results, pair->old, *name)
                                  : value;
        const char *text = value_string(arena, value);
        if (before.kind != VALUE_NONE && value.kind != VALUE_NONE && !value_equal(before, value))
            text = arena_format(arena, "%s to %s", value_string(arena, before), text);
        table_add_number(table, text, value_real(value));
    }
    add_side(table, pair->old);
    add_side(table, pair->new);
    table_add_number(table, isnan(ratio.value) ? "" : arena_format(arena, "%.3f", ratio.value),
                     ratio.value);
    table_add_number(
        table, isnan(ratio.low) ? "" : arena_format(arena, "%.3f to %.3f", ratio.low, ratio.high),
        ratio.low);
    table_add_text(table, outcome_name(pair->outcome));
}

/* If not all pairs fit, no verdict takes more than a quarter of the rows, so that others show. */
static void add_table(const struct comparison *comparison, pair_list all, size_t most,
                      struct document *document) {
    static const char *const columns[] = {"old", "new", "new/old", "interval"};
    struct table table = {.arena = comparison->arena};
    EACH(name, comparison->axes)
        table_add_column(&table, *name, false);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&table, columns[i], true);
    table_add_column(&table, "verdict", false);
    pair_order pairs = sorted(comparison->arena, all, by_importance);
    size_t shown[OUTCOME_COUNT] = {0}, each = pairs.count <= most ? most : most / 4;
    EACH(pair, pairs)
        if (table.rows.count < most && shown[(*pair)->outcome]++ < each)
            add_pair(comparison, *pair, &table);
    document_add_table(document, table);
    if (table.rows.count < pairs.count)
        document_add(document, BLOCK_NOTE, "%zu more; --csv lists all cases.",
                     pairs.count - table.rows.count);
}

static void add_cases(const struct comparison *comparison, size_t most, struct document *document) {
    if (comparison->bests.count) {
        document_add(document, BLOCK_HEADING, "Best against best, where a variant's cases differ");
        add_table(comparison, comparison->bests, most, document);
    }
    document_add(document, BLOCK_HEADING, "Cases");
    add_table(comparison, comparison->pairs, most, document);
}

static const char *value_named(provenance_lines lines, const char *name) {
    const struct provenance_line *found = LIST_FIND(line, lines, string_equal(line->name, name));
    return found ? found->value : NULL;
}

static void add_difference(struct table *table, const char *name, const char *old,
                           const char *new) {
    if (string_equal(old, new))
        return;
    table_add_row(table, TONE_PLAIN, false);
    table_add_text(table, name);
    table_add_text(table, old ? old : "(none)");
    table_add_text(table, new ? new : "(none)");
}

static void add_differences(const struct comparison *comparison, struct document *document) {
    provenance_lines old = run_json_lines(&comparison->old->run, comparison->arena);
    provenance_lines new = run_json_lines(&comparison->new->run, comparison->arena);
    struct table table = {.arena = comparison->arena};
    table_add_column(&table, "what", false);
    table_add_column(&table, "old", false);
    table_add_column(&table, "new", false);
    EACH(line, new)
        if (!line->is_incidental)
            add_difference(&table, line->name, value_named(old, line->name), line->value);
    EACH(line, old)
        if (!line->is_incidental && !value_named(new, line->name))
            add_difference(&table, line->name, line->value, NULL);
    document_add(document, BLOCK_HEADING, "What differed");
    document_add_table(document, table);
    if (!table.rows.count)
        document_add(document, BLOCK_NOTE,
                     "Nothing: sources, settings, host and devices are alike.");
}

static void add_doubts(const struct comparison *comparison, struct document *document) {
    struct arena *arena = comparison->arena;
    const struct results_folder *folders[] = {comparison->old, comparison->new};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (folders[i]->data.is_unfinished)
            document_add(document, BLOCK_PARAGRAPH, "The %s run is unfinished.", i ? "new" : "old");
    if (comparison->is_rerun)
        document_add(document, BLOCK_PARAGRAPH,
                     "Both were measured again, in turns. A ratio is the median over those turns.");
    size_t unverified = comparison->counts[OUTCOME_UNVERIFIED];
    size_t bare =
        LIST_COUNT(pair, comparison->pairs, pair_is_timed(pair) && isnan(pair->ratio.low));
    const struct case_pair *lost =
        LIST_FIND(pair, comparison->pairs, pair->outcome == OUTCOME_LOST);
    if (lost)
        document_add(document, BLOCK_PARAGRAPH, "Times were lost, as in a case that is now %s: %s",
                     status_names[lost->new->status], lost->new->reason ? lost->new->reason : "");
    if (unverified)
        document_add(document, BLOCK_PARAGRAPH,
                     "The check was lost for %s: there is no reference now, or zeros would pass.",
                     describe_count(arena, unverified, "case"));
    if (bare)
        document_add(document, BLOCK_PARAGRAPH,
                     "No verdict is possible for %s: one restart gives no interval.",
                     describe_count(arena, bare, "case"));
}

static const char *describe_outcomes(const struct comparison *comparison) {
    struct arena *arena = comparison->arena;
    struct text counts = {0};
    for (const struct outcome_style *style = styles; style < styles + OUTCOME_COUNT; style++)
        if (comparison->counts[style->outcome])
            text_format(&counts, "%s%zu %s", counts.length ? ", " : ": ",
                        comparison->counts[style->outcome],
                        outcome_name((enum pair_outcome)style->outcome));
    return arena_format(arena, "%s%s", describe_count(arena, comparison->pairs.count, "case"),
                        text_finish(&counts, arena));
}

static struct document begin_document(const struct comparison *comparison) {
    struct arena *arena = comparison->arena;
    struct document document =
        document_new(arena, arena_format(arena, "%s: new against old", comparison->new->run.name));
    document_add(&document, BLOCK_PARAGRAPH, "old: %s", comparison->old->path);
    document_add(&document, BLOCK_PARAGRAPH, "new: %s", comparison->new->path);
    document_add(&document, BLOCK_PARAGRAPH, "%s", describe_outcomes(comparison));
    add_doubts(comparison, &document);
    return document;
}

void comparison_print(const struct comparison *comparison, string_list notes, FILE *stream) {
    struct document document = begin_document(comparison);
    add_cases(comparison, CASES_ON_A_TERMINAL, &document);
    add_differences(comparison, &document);
    document_add_notes(&document, "Files", notes);
    document_print(&document, stream);
}

static struct chart chart_of(const struct comparison *comparison) {
    struct arena *arena = comparison->arena;
    const struct dataset *old = &comparison->old->data, *new = &comparison->new->data;
    pair_list timed = LIST_FILTER(arena, pair, comparison->pairs, pair_is_timed(pair));
    size_t untimed = comparison->pairs.count - timed.count;
    EACH(pair, comparison->bests)
        if (pair_is_timed(pair))
            LIST_ADD(arena, timed, *pair);
    pair_order pairs = sorted(arena, timed, by_ratio);
    const char *before = describe_devices(old, old->rows),
               *after = describe_devices(new, new->rows);
    struct chart chart = {CHART_RATIOS, "compare", begin_document(comparison).title,
                          string_equal(before, after)
                              ? after
                              : arena_format(arena, "old: %s; new: %s", before, after),
                          .value = {"new time / old time", .scaling = SCALING_LOG}};
    if (pairs.count > CHART_MAX_BARS)
        chart.x.label = arena_format(arena, "%zu cases, by ratio", pairs.count);
    for (const struct outcome_style *style = styles; style < styles + OUTCOME_COUNT; style++)
        LIST_ADD(arena, chart.series,
                 (struct series){outcome_name((enum pair_outcome)style->outcome),
                                 .colour = style->colour});
    key_list axes = axes_varying(new, new->rows);
    EACH(pair, pairs) {
        const char *settings = describe_row(new, (*pair)->new, axes);
        struct value name = value_word(pair_joins_two_cases(*pair)
                                           ? arena_format(arena, "%s (best against best)", settings)
                                           : settings);
        LIST_ADD(arena, chart.categories, name);
        LIST_ADD(arena, chart.series.items[style_of(*pair) - styles].points,
                 (struct point){name, .value = (*pair)->ratio,
                                .case_name =
                                    arena_string(arena, case_name((*pair)->new->summary.id).text)});
    }
    LIST_ADD(arena, chart.notes, "Shaded: within 5%.");
    chart.interval_note = "Ratios of medians, with their intervals.";
    if (untimed)
        strings_format(arena, &chart.notes,
                       "Not drawn: %s without times on a side, %zu of them broken.",
                       describe_count(arena, untimed, "case"), comparison->counts[OUTCOME_BROKEN]);
    return chart;
}

static void print_estimate(FILE *stream, struct estimate estimate) {
    double numbers[] = {estimate.value, estimate.low, estimate.high};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        csv_cell(stream, false, csv_measured(value_number(isinf(numbers[i]) ? NAN : numbers[i])));
}

static void print_side(FILE *stream, const struct row *row) {
    csv_cell(stream, false, value_word(row ? status_names[row->status] : NULL));
    print_estimate(stream, row ? row->time : (struct estimate){NAN, NAN, NAN});
}

void comparison_print_csv(const struct comparison *comparison, FILE *stream) {
    static const char *const own[] = {
        "verdict",    "ratio",       "ratio_low",     "ratio_high",
        "old_status", "old_time_us", "old_ci_low_us", "old_ci_high_us",
        "new_status", "new_time_us", "new_ci_low_us", "new_ci_high_us",
    };
    const struct dataset *datasets[] = {&comparison->new->data, &comparison->old->data};
    string_list settings = {0};
    for (size_t i = 0; i < COUNT_OF(datasets); i++)
        EACH(column, datasets[i]->columns)
            if ((column->id == COLUMN_NONE && !column_is_hidden(column)) ||
                strings_find(comparison->axes, column->name) >= 0)
                strings_add_once(comparison->arena, &settings, column->name);
    fputs("case", stream);
    EACH(name, settings) /* a user's name, such as `ratio`, gives way to these columns */
        csv_cell(stream, false,
                 value_word(strings_find(STRINGS(own), *name) < 0
                                ? *name
                                : arena_format(comparison->arena, "%s_setting", *name)));
    fprintf(stream, ",%s", strings_join(comparison->arena, STRINGS(own), ","));
    csv_end_line(stream);
    EACH(pair, comparison->pairs) {
        fputs(case_name((pair->new ? pair->new : pair->old)->summary.id).text, stream);
        EACH(name, settings)
            csv_cell(stream, false, pair_parameter(comparison, pair, *name));
        csv_cell(stream, false, value_word(outcome_name(pair->outcome)));
        print_estimate(stream, pair->ratio);
        print_side(stream, pair->old);
        print_side(stream, pair->new);
        csv_end_line(stream);
    }
}

static bool write_csv(const struct comparison *comparison, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    comparison_print_csv(comparison, draft.stream);
    return file_draft_commit(&draft, error);
}

bool comparison_write(const struct comparison *comparison, const char *folder, string_list *notes,
                      struct suite *suite, struct error *error) {
    struct arena *arena = comparison->arena;
    chart_list charts = {0};
    struct figure_set figures = {.arena = arena};
    struct chart chart = chart_of(comparison);
    if (chart.categories.count)
        chart_add(arena, &charts, chart);
    if (!folder_create(folder, error) ||
        !write_csv(comparison, path_join(arena, folder, "compare.csv"), error) ||
        !figures_draw(&figures, charts, folder, false, error))
        return false;
    struct document document = begin_document(comparison);
    EACH(figure, figures.drawn)
        figure_add(figure, ".", &document);
    add_differences(comparison, &document);
    add_cases(comparison, CASES_ON_A_PAGE, &document);
    if (!document_write_html(&document, path_join(arena, folder, "compare.html"), error) ||
        !document_write_markdown(&document, path_join(arena, folder, "compare.md"), error))
        return false;
    suite_set_page(suite, folder, "compare.html", describe_outcomes(comparison), &figures);
    LIST_ADD_ALL(arena, *notes, figures.skip_reasons);
    strings_format(arena, notes, "Report:  %s/compare.html", folder);
    EACH(figure, figures.drawn)
        strings_format(arena, notes, "Figure:  %s/figures/%s.%s", folder, figure->name,
                       figure->extension);
    return true;
}
