#include "analysis/published/published.h"

#include <math.h>
#include <strings.h>

#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "base/units.h"

const char *const match_names[] = {"order", "ratio", "absolute"};
const char *const decimal_mark_names[] = {"point", "comma"};

const char *const statistic_names[] = {"median", "min"};

const struct field published_fields[] = {
    {"table", NODE_SCALAR, NULL, "the path of a CSV file", FIELD_REQUIRED},
    {"source", NODE_SCALAR, NULL, "who published the figures, and where", 0},
    {"device", NODE_SCALAR, NULL, "what they were measured on", 0},
    {"cases", NODE_SCALAR, NULL, "a condition that selects the cases to set beside them", 0},
    {"match", NODE_SCALAR, NULL, "order, ratio or absolute", 0},
    {"within", NODE_SCALAR, NULL, "a percentage such as 15%", 0},
    {"says", NODE_SCALAR, NULL, "the claim in words", 0},
    {"value", NODE_SCALAR | NODE_LIST, NULL, "the heading of the column to read, or a list of them",
     0},
    {"unit", NODE_SCALAR, NULL, "the unit of the numbers, such as ms, MB/s or speedup", 0},
    {"rename", NODE_MAP, NULL, "a map from the table's headings and words to the experiment's", 0},
    {"statistic", NODE_SCALAR, "median",
     "median, or min if the numbers are from the fastest sample", 0},
    {"decimal", NODE_SCALAR, NULL, "point or comma", 0},
    {"required", NODE_SCALAR, NULL, "false for a match that may fail without failing the run", 0},
    {0},
};

static bool read_match(const struct node *node, struct published *published, struct error *error) {
    const struct node *rule = node_get(node, "match"), *within = node_get(node, "within");
    const struct node *needs_rule = within ? within : node_get(node, "says");
    needs_rule = needs_rule ? needs_rule : node_get(node, "required");
    int choice = MATCH_NONE;
    if (needs_rule && !rule) {
        error_at(error, needs_rule->at, "without 'match' the table is shown, but is no claim");
        return error_hint(error, "add match: order, ratio or absolute");
    }
    if (rule && !node_choice(rule, STRINGS(match_names), "match", &choice, error))
        return false;
    published->rule = (enum match_rule)choice;
    published->within = choice == MATCH_ORDER ? 0.01 : 0.15;
    return !within || node_fraction(within, &published->within, error);
}

static bool read_format(const struct node *node, struct table_format *format, struct error *error) {
    static const char marks[] = {'.', ',', 0};
    const struct node *decimal = node_get(node, "decimal");
    int mark = COUNT_OF(decimal_mark_names);
    if (decimal && !node_choice(decimal, STRINGS(decimal_mark_names), "decimal mark", &mark, error))
        return false;
    *format = (struct table_format){marks[mark], node_get(node, "value"), node_get(node, "unit"),
                                    node_get(node, "rename"), node_get_text(node, "device")};
    if (format->rename)
        EACH(entry, format->rename->entries)
            if (!entry->value->text)
                return error_at(error, entry->key->at,
                                "'rename' gives each word one other, as in {OpenMP: cpu}");
    return true;
}

static bool is_unit_row(const struct published_row *row) {
    return row->figure == 1 && !row->excluded;
}

/* Without a baseline, speed-ups are over the table's own row of 1. */
static bool check_speedups(const struct dataset *data, const struct node *node,
                           const struct published_table *table, struct error *error) {
    if (table->measure != COLUMN_SPEEDUP || data->results->has_baseline ||
        LIST_COUNT(row, table->rows, is_unit_row(row)) == 1)
        return true;
    error_at(error, node_get(node, "table")->at,
             "the table has speed-ups, and does not show what they are over");
    return error_hint(error, "give the experiment a baseline, such as baseline: variant == naive");
}

bool published_read(const struct dataset *data, const struct node *node, const char *path,
                    bool is_stored, struct published *published, struct error *error) {
    *published = (struct published){path_stem(data->arena, path), node_get_text(node, "says"),
                                    .source = node_get_text(node, "source")};
    struct table_format format = {0};
    int statistic = 0;
    bool ok =
        read_match(node, published, error) && required_read(node, &published->is_required, error) &&
        dataset_read_expr(data, node_get(node, "cases"), USE_CONDITION, &published->cases, error) &&
        node_choice(field_get(data->arena, node, published_fields, "statistic"),
                    STRINGS(statistic_names), "statistic", &statistic, error) &&
        read_format(node, &format, error) &&
        published_table_read(data, path, &format, is_stored, &published->table, error) &&
        check_speedups(data, node, &published->table, error);
    published->is_of_minimums = statistic;
    published->device = published->table.device ? published->table.device : format.device;
    return ok;
}

bool published_is_relative(const struct published *published) {
    return published->rule == MATCH_ORDER || published->rule == MATCH_RATIO;
}

bool matched_row_is_judged(const struct matched_row *pair) {
    return !pair->theirs->excluded && pair->ours.value > 0;
}

const char *published_row_name(struct arena *arena, const struct published_table *table,
                               const struct published_row *row, key_list keys) {
    struct text name = {0};
    for (size_t i = 0; i < table->keys.count; i++) {
        const struct column *key = table->keys.items[i];
        if (!keys_contain(keys, key) || row->settings[i].kind == VALUE_NONE)
            continue;
        text_add(&name, name.length ? ", " : "");
        if (row->settings[i].kind != VALUE_WORD)
            text_format(&name, "%s=", key->name);
        value_print(&name, row->settings[i]);
    }
    return text_finish(&name, arena);
}

/* Words match in any letter case, unless that would confuse two values of the experiment. */
static bool settings_match(const struct column *key, struct value theirs, struct value ours) {
    if (theirs.kind != VALUE_WORD || ours.kind != VALUE_WORD ||
        strings_find(key->parameter->words, theirs.word) >= 0)
        return value_equal(theirs, ours);
    return strcasecmp(theirs.word, ours.word) == 0;
}

static struct matched_row match_row(const struct dataset *data, const struct published_table *table,
                                    const struct published_row *theirs, row_list rows) {
    row_list matching = {0};
    EACH(row, rows) {
        bool matches = true;
        for (size_t i = 0; matches && i < table->keys.count; i++)
            matches = settings_match(table->keys.items[i], theirs->settings[i],
                                     dataset_cell(data, *row, table->keys.items[i]));
        if (matches)
            LIST_ADD(data->arena, matching, *row);
    }
    struct matched_row pair = {theirs,
                               rows_fastest(matching),
                               pick_fastest(data->arena, matching),
                               .ours = {NAN, NAN, NAN},
                               .ratio = {NAN, NAN, NAN},
                               .verdict = VERDICT_NOT_RUN};
    return pair;
}

/* The fastest sample. Its interval is that of the restarts' fastest samples, extended to it. */
static struct estimate minimum_of(struct arena *arena, const struct row *row) {
    number_list minimums = {0};
    EACH(restart, row->restarts) {
        double least = NAN;
        EACH(time, restart->times_us)
            least = fmin(least, *time);
        if (restart->is_counted)
            LIST_ADD(arena, minimums, least);
    }
    struct estimate time =
        stats_estimate(minimums.items, minimums.count, fmax(row->metrics[METRIC_TICK_US], 0));
    return (struct estimate){row->min_us, isnan(time.low) ? NAN : fmin(time.low, row->min_us),
                             time.high};
}

/* `unit` is the pair whose published speed-up is 1, or NULL. */
static struct estimate figure_of(const struct dataset *data, const struct published *published,
                                 const struct matched_row *pair, const struct matched_row *unit) {
    const struct row *row = pair->pick.row, *baseline = row->baseline;
    struct estimate time =
                        published->is_of_minimums ? minimum_of(data->arena, row) : pair->pick.time,
                    base = row->baseline_time;
    if (published->table.measure != COLUMN_SPEEDUP)
        return published->table.measure == COLUMN_TIME
                   ? time
                   : row_rate(row, published->table.measure, time);
    if (!data->results->has_baseline && unit)
        baseline = unit->pick.row, base = unit->pick.time;
    if (!baseline || baseline == row)
        return baseline ? (struct estimate){1, 1, 1} : pair->ours;
    return stats_ratio(time, published->is_of_minimums ? minimum_of(data->arena, baseline) : base);
}

static struct published_match match_table(const struct dataset *data,
                                          const struct published *published, row_list rows) {
    struct published_match match = {
        published, rows.count ? describe_group(data, rows, dataset_device_keys(data)) : "",
        .rows = {0}};
    EACH(theirs, published->table.rows) {
        struct matched_row pair = match_row(data, &published->table, theirs, rows);
        LIST_ADD(data->arena, match.pairs, pair);
        if (pair.row)
            LIST_ADD(data->arena, match.rows, pair.row);
    }
    const struct matched_row *unit = LIST_FIND(pair, match.pairs, is_unit_row(pair->theirs));
    EACH(pair, match.pairs)
        if (pair->pick.row)
            pair->ours = figure_of(data, published, pair, unit);
    return match;
}

typedef LIST(struct matched_row *) matched_rows;

struct check_counts {
    size_t counts[VERDICT_COUNT];
    const char *example; /* of the worst disagreement */
    double worst;
};

static const char *name_of(struct arena *arena, const struct published_match *match,
                           const struct matched_row *pair) {
    const struct published_table *table = &match->published->table;
    return published_row_name(arena, table, pair->theirs, table->keys);
}

/* A number is furthest below its column's mean when it is at its low end and the others are at
 * their high ends. Without an interval, the ends are NaN. */
static void set_relative_ratios(struct published_match *match, matched_rows judged) {
    double count = (double)judged.count, ours = 0, theirs = 0, lows = 0, highs = 0;
    EACH(pair, judged) {
        ours += log((*pair)->ours.value) / count;
        theirs += log((*pair)->theirs->figure) / count;
        lows += log((*pair)->ours.low) / count;
        highs += log((*pair)->ours.high) / count;
    }
    match->our_mean = exp(ours);
    match->their_mean = exp(theirs);
    EACH(each, judged) {
        struct estimate own = (*each)->ours;
        double published = (*each)->theirs->figure / match->their_mean;
        double own_share = log(own.high / own.low) / count;
        (*each)->ratio = (struct estimate){own.value / match->our_mean / published,
                                           own.low / exp(highs - own_share) / published,
                                           own.high / exp(lows + own_share) / published};
    }
}

static void set_ratios(struct published_match *match, matched_rows judged) {
    match->our_mean = match->their_mean = 1;
    EACH(each, judged) {
        double published = (*each)->theirs->figure;
        struct estimate own = (*each)->ours;
        (*each)->ratio =
            (struct estimate){own.value / published, own.low / published, own.high / published};
    }
    if (published_is_relative(match->published) && judged.count)
        set_relative_ratios(match, judged);
}

static void check_ratios(struct arena *arena, const struct published_match *match,
                         matched_rows judged, struct check_counts *totals) {
    double least = 1 - match->published->within, most = 1 + match->published->within;
    EACH(each, judged) {
        struct matched_row *pair = *each;
        struct estimate ratio = pair->ratio;
        pair->verdict = pair->pick.doubt                           ? VERDICT_INCONCLUSIVE
                        : ratio.low >= least && ratio.high <= most ? VERDICT_HOLDS
                        : ratio.high < least || ratio.low > most   ? VERDICT_FAILS
                                                                   : VERDICT_INCONCLUSIVE;
        totals->counts[pair->verdict]++;
        if (pair->verdict == VERDICT_FAILS && fabs(log(ratio.value)) > totals->worst) {
            totals->worst = fabs(log(ratio.value));
            totals->example =
                arena_format(arena, "%s is %s times the published %s", name_of(arena, match, pair),
                             units_number(ratio.value).text,
                             published_is_relative(match->published) ? "share" : "figure");
        }
    }
}

/* A row has the worst verdict of the pairs that it is in. */
static void merge_verdict(struct matched_row *pair, enum verdict verdict) {
    size_t counts[VERDICT_COUNT] = {0};
    counts[pair->verdict] = counts[verdict] = 1;
    pair->verdict = verdict_of_all(counts);
}

static void check_order(struct arena *arena, const struct published_match *match,
                        matched_rows judged, struct check_counts *totals) {
    const struct matched_row *worst_less = NULL, *worst_more = NULL;
    EACH(a, judged)
        EACH(b, judged) {
            struct matched_row *less = *a, *more = *b;
            double published = more->theirs->figure / less->theirs->figure;
            if (published <= 1 + match->published->within || less->row == more->row)
                continue;
            enum verdict verdict = less->pick.doubt || more->pick.doubt ? VERDICT_INCONCLUSIVE
                                   : less->ours.high < more->ours.low   ? VERDICT_HOLDS
                                   : less->ours.low > more->ours.high   ? VERDICT_FAILS
                                                                        : VERDICT_INCONCLUSIVE;
            totals->counts[verdict]++;
            merge_verdict(less, verdict);
            merge_verdict(more, verdict);
            double reversal = fmin(published, less->ours.value / more->ours.value);
            if (verdict == VERDICT_FAILS && reversal > totals->worst)
                totals->worst = reversal, worst_less = less, worst_more = more;
        }
    bool is_time = match->published->table.measure == COLUMN_TIME;
    if (worst_less)
        totals->example = arena_format(arena, "(%s) was faster than (%s), and is slower here",
                                       name_of(arena, match, is_time ? worst_less : worst_more),
                                       name_of(arena, match, is_time ? worst_more : worst_less));
}

static const char *why_not_run(struct arena *arena, const struct published_match *match,
                               size_t judged) {
    if (match->published->table.skip_reason)
        return match->published->table.skip_reason;
    if (judged)
        return judged == 1 ? "only one row has a measured case" : "no two published figures differ";
    if (rows_have_times(match->rows))
        return match->published->table.measure == COLUMN_TIME
                   ? "every row that was measured is excluded"
               : match->published->table.measure == COLUMN_SPEEDUP
                   ? "no case has a baseline with a time"
                   : "no case has this rate; declare 'work'";
    return rows_why_untimed(arena, match->rows);
}

static const char *evidence_of(struct arena *arena, const struct published_match *match,
                               const struct check_counts *totals) {
    const size_t *counts = totals->counts;
    bool by_order = match->published->rule == MATCH_ORDER;
    size_t included = LIST_COUNT(pair, match->pairs, !pair->theirs->excluded);
    size_t judged = LIST_COUNT(pair, match->pairs, matched_row_is_judged(pair));
    const char *doubt = NULL;
    EACH(pair, match->pairs)
        doubt = matched_row_is_judged(pair) && pair->pick.doubt ? pair->pick.doubt : doubt;
    size_t total = counts[VERDICT_HOLDS] + counts[VERDICT_FAILS] + counts[VERDICT_INCONCLUSIVE];
    if (!total)
        return why_not_run(arena, match, judged);
    struct text text = {0};
    text_format(&text, "%zu of %s agree", counts[VERDICT_HOLDS],
                describe_count(arena, total, by_order ? "pair" : "row"));
    if (counts[VERDICT_INCONCLUSIVE])
        text_format(&text, ", %zu open", counts[VERDICT_INCONCLUSIVE]);
    if (totals->example)
        text_format(&text, "; %s", totals->example);
    if (judged < included)
        text_format(&text, "; %zu of %zu rows not measured", included - judged, included);
    if (doubt)
        text_format(&text, "; %s", doubt);
    return text_finish(&text, arena);
}

/* Sets each row's ratio and verdict, and returns the verdict on all rows. */
static struct group_verdict check_match(const struct dataset *data, struct published_match *match) {
    struct arena *arena = data->arena;
    enum match_rule rule = match->published->rule;
    matched_rows judged = {0};
    bool is_unfinished = data->is_unfinished || rows_are_unfinished(match->rows);
    EACH(pair, match->pairs)
        if (matched_row_is_judged(pair))
            LIST_ADD(arena, judged, pair);
    set_ratios(match, judged);
    struct check_counts totals = {0};
    if (rule == MATCH_ORDER)
        check_order(arena, match, judged, &totals);
    else if (rule == MATCH_ABSOLUTE || (rule == MATCH_RATIO && judged.count > 1))
        check_ratios(arena, match, judged, &totals);
    enum verdict verdict = verdict_of_all(totals.counts);
    return (struct group_verdict){verdict == VERDICT_HOLDS && is_unfinished ? VERDICT_INCONCLUSIVE
                                                                            : verdict,
                                  match->group, evidence_of(arena, match, &totals)};
}

static struct claim_result result_of(struct arena *arena, const struct published *published) {
    static const char *const subjects[] = {"order is", "ratios are", "figures are"};
    static const char *const tests[] = {
        "any two published figures more than %g%% apart are in the same order here",
        "each figure, over its side's geometric mean, is within %g%% of the published one",
        "each figure is within %g%% of the published one",
    };
    const char *device = published->device ? arena_format(arena, " (%s)", published->device) : "";
    return (struct claim_result){
        published->says ? published->says
                        : arena_format(arena, "The %s as in %s%s", subjects[published->rule],
                                       published->name, device),
        arena_format(arena, tests[published->rule], 100 * published->within),
        .is_required = published->is_required};
}

bool published_judge(const struct dataset *data, const struct published *published,
                     published_matches *matches, struct claim_results *claims,
                     struct error *error) {
    struct arena *arena = data->arena;
    row_list rows;
    if (!dataset_select(data, data->rows, published->cases, &rows, error))
        return false;
    group_list groups = dataset_group(data, rows, dataset_device_keys(data));
    size_t first = matches->count;
    EACH(group, groups) {
        struct published_match match = match_table(data, published, *group);
        if (match.rows.count)
            LIST_ADD(arena, *matches, match);
    }
    if (matches->count == first)
        LIST_ADD(arena, *matches, match_table(data, published, (row_list){0}));
    bool is_claim = published->rule != MATCH_NONE;
    struct claim_result result = is_claim ? result_of(arena, published) : (struct claim_result){0};
    for (size_t i = first; i < matches->count; i++) {
        struct published_match *match = &matches->items[i];
        LIST_ADD(arena, result.groups, check_match(data, match));
        EACH(pair, match->pairs)
            if (is_claim && matched_row_is_judged(pair))
                claim_results_add_pick(arena, claims, &pair->pick);
    }
    for (size_t row = 0; row < published->table.rows.count; row++) {
        published_matches own = {matches->items + first, matches->count - first, 0};
        result.is_partial |= !published->table.rows.items[row].excluded &&
                             !LIST_ANY(match, own, matched_row_is_judged(&match->pairs.items[row]));
    }
    if (is_claim)
        LIST_ADD(arena, claims->all, result);
    return true;
}
