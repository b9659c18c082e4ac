#include "analysis/claims/judge.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/axis_curve.h"
#include "base/units.h"
#include "expr/range.h"
#include "results/csv_files.h"

enum { MAX_SUBJECTS = 1 + CLAIM_MAX_PICKS, MAX_COMBINATIONS_OF_TIES = 1 << 20 };
enum { MAX_HALVINGS = 32, MAX_BOXES = 2048 };

/* One claim while it is judged on one group of rows. */
struct claim_eval {
    const struct dataset *data;
    const struct claim *claim;
    struct claim_results *claims;
    row_list rows;
    key_list axes; /* that vary among the rows */
    struct pick picks[MAX_SUBJECTS];
    /* The case that stands for each subject now. A copy, so that a pick has its confirmed time. */
    struct row bound[MAX_SUBJECTS];
    const char *doubt; /* why the verdict must be `inconclusive`, or NULL */
    struct text evidence;
};

/* An interval for each unknown time, and one time within it. */
struct box {
    struct estimate times_us[MAX_SUBJECTS];
};

struct interval_test {
    const struct claim_eval *eval;
    /* Each case whose time is read is an unknown. Subjects that are the same case share one. */
    size_t unknown_of[MAX_SUBJECTS], unknown_count;
    struct box box;
    unsigned boxes_left;
    bool lacks_measure;
};

static bool subject_reads_time(const struct claim_subject *subject) {
    return LIST_ANY(column, subject->columns, column_follows_time(*column));
}

static bool read_value(void *context, const struct expr *name, struct value *value,
                       struct error *error) {
    (void)error;
    struct interval_test *test = context;
    const struct dataset *data = test->eval->data;
    size_t subject = name->slot / data->columns.count;
    const struct column *column = &data->columns.items[name->slot % data->columns.count];
    *value = dataset_cell_at(data, &test->eval->bound[subject], column,
                             test->box.times_us[test->unknown_of[subject]].value);
    bool may_be_empty = column->id == COLUMN_REASON || column->id == COLUMN_WARNINGS ||
                        (column->id == COLUMN_NONE && !subject);
    test->lacks_measure |= value->kind == VALUE_NONE && !may_be_empty;
    return true;
}

static bool read_range(void *context, const struct expr *name, struct range *range) {
    const struct interval_test *test = context;
    column_list columns = test->eval->data->columns;
    size_t subject = name->slot / columns.count, position = name->slot % columns.count;
    if (!column_follows_time(&columns.items[position]))
        return false;
    size_t unknown = test->unknown_of[subject];
    const struct row *row = &test->eval->bound[subject];
    double a = column_value(columns.items[position].id, row, test->box.times_us[unknown].low);
    double b = column_value(columns.items[position].id, row, test->box.times_us[unknown].high);
    *range = (struct range){fmin(a, b), fmax(a, b), 1 + unknown * columns.count + position, 1};
    return true;
}

static struct interval_test test_of(const struct claim_eval *eval) {
    static const double SHORTEST_US = 1e-6; /* an interval may reach 0, where a rate has no value */
    struct interval_test test = {eval, .boxes_left = MAX_BOXES};
    uint64_t ids[MAX_SUBJECTS];
    for (size_t i = 0; i < eval->claim->subjects.count; i++) {
        if (!subject_reads_time(&eval->claim->subjects.items[i]))
            continue;
        size_t unknown = 0;
        while (unknown < test.unknown_count && ids[unknown] != eval->bound[i].summary.id)
            unknown++;
        test.unknown_of[i] = unknown;
        test.unknown_count += unknown == test.unknown_count;
        ids[unknown] = eval->bound[i].summary.id;
        struct estimate time = eval->bound[i].time;
        test.box.times_us[unknown] = (struct estimate){
            time.value, time.low == 0 ? SHORTEST_US : estimate_low(time), estimate_high(time)};
    }
    return test;
}

static size_t widest_unknown(const struct interval_test *test) {
    const struct estimate *times = test->box.times_us;
    size_t widest = 0;
    for (size_t i = 1; i < test->unknown_count; i++)
        if (times[i].high / times[i].low > times[widest].high / times[widest].low)
            widest = i;
    return widest;
}

/* Whether the claim is `expected` for all times in the box. Where interval arithmetic is too coarse
 * to tell, this tests each half, until a point has the other answer. */
static bool is_always(struct interval_test *test, struct box box, bool expected,
                      unsigned halvings) {
    const struct expr_ranges ranges = {{read_value, test}, read_range};
    const struct expr *holds = test->eval->claim->holds;
    struct error unused;
    bool at_point;
    test->box = box;
    if (!expr_test(holds, &ranges.values, &at_point, &unused) || at_point != expected)
        return false;
    if (expr_is_always(holds, &ranges, expected))
        return true;
    if (halvings == MAX_HALVINGS || !test->boxes_left--)
        return false;
    size_t widest = widest_unknown(test);
    struct estimate whole = box.times_us[widest];
    double ends[] = {whole.low, sqrt(whole.low * whole.high), whole.high};
    for (size_t half = 0; half < 2; half++) {
        box.times_us[widest] =
            (struct estimate){sqrt(ends[half] * ends[half + 1]), ends[half], ends[half + 1]};
        if (!is_always(test, box, expected, halvings + 1))
            return false;
    }
    return true;
}

/* The verdict is `holds` or `fails` if that is so wherever the times lie in their intervals, and
 * otherwise `inconclusive`. It is `not run` if a case lacks a column that the claim reads. */
static bool claim_test(const struct claim_eval *eval, enum verdict *verdict, struct error *error) {
    struct interval_test test = test_of(eval);
    bool holds;
    if (!expr_test(eval->claim->holds, &(struct expr_values){read_value, &test}, &holds, error))
        return false;
    if (test.lacks_measure)
        *verdict = VERDICT_NOT_RUN;
    else if (test.unknown_count && !is_always(&test, test.box, holds, 0))
        *verdict = VERDICT_INCONCLUSIVE;
    else
        *verdict = holds ? VERDICT_HOLDS : VERDICT_FAILS;
    return true;
}

static bool reads(const struct claim_subject *subject, enum column_id measure) {
    return LIST_ANY(column, subject->columns, (*column)->id == measure);
}

/* Such as "tile=32: 12.3 us (12.1 to 12.5 us), registers=40". */
static const char *describe_subject(const struct claim_eval *eval, size_t subject) {
    const struct dataset *data = eval->data;
    const struct row *row = &eval->bound[subject];
    struct text metrics = {0};
    EACH(each, eval->claim->subjects.items[subject].columns) {
        const struct column *column = *each;
        struct value cell = dataset_cell(data, row, column);
        if (keys_contain(eval->axes, column) || cell.kind == VALUE_NONE)
            continue;
        text_add(&metrics, metrics.length ? ", " : "");
        if (column_follows_time(column) && *column_infos[column->id].unit)
            text_add(&metrics, describe_measure(data->arena, column->id, value_real(cell)));
        else
            text_format(&metrics, "%s=%s", column->name,
                        value_string(data->arena, csv_measured(cell)));
        if (column->id == COLUMN_TIME && !isnan(row->time.low))
            text_format(&metrics, " (%s)", describe_interval(data->arena, row->time));
    }
    const char *name = describe_row(data, row, eval->axes);
    const char *separator = *name && metrics.length ? ": " : "";
    return arena_format(data->arena, "%s%s%s", name, separator, text_finish(&metrics, data->arena));
}

static void describe_picks(struct claim_eval *eval) {
    const struct claim *claim = eval->claim;
    for (size_t i = 1; i < claim->subjects.count; i++)
        text_add_item(&eval->evidence, "; ", describe_subject(eval, i));
    if (claim->subjects.count == 3 && reads(&claim->subjects.items[1], COLUMN_TIME) &&
        reads(&claim->subjects.items[2], COLUMN_TIME))
        text_format(&eval->evidence, "; ratio %s",
                    units_number(eval->picks[1].time.value / eval->picks[2].time.value).text);
}

static void bind_subject(struct claim_eval *eval, size_t subject, const struct row *row) {
    eval->bound[subject] = *row;
    for (size_t i = 1; i < eval->claim->subjects.count; i++)
        if (eval->picks[i].row == row)
            eval->bound[subject].time = eval->picks[i].time;
}

static void explain_no_pick(struct claim_eval *eval, const struct claim_subject *subject,
                            row_list rows) {
    if (subject->knee && rows_have_times(rows))
        text_format(&eval->evidence, "a knee needs %d values of %s", KNEE_MIN_POINTS,
                    subject->knee->name);
    else
        text_add(&eval->evidence, rows_why_untimed(eval->data->arena, rows));
}

/* Clears `found` if a subject has nothing to pick. A doubt then means that more data might help. */
static bool make_picks(struct claim_eval *eval, bool *found, struct error *error) {
    const struct dataset *data = eval->data;
    size_t count = eval->claim->subjects.count;
    for (size_t i = 1; i < count; i++) {
        const struct claim_subject *subject = &eval->claim->subjects.items[i];
        struct pick *pick = &eval->picks[i];
        row_list rows;
        if (!dataset_select(data, eval->rows, subject->condition, &rows, error))
            return false;
        *pick =
            subject->knee ? pick_knee(data, rows, subject->knee) : pick_fastest(data->arena, rows);
        *found = pick->row;
        eval->doubt = *found && eval->doubt ? eval->doubt : pick->doubt;
        if (!*found && !pick->doubt)
            explain_no_pick(eval, subject, rows);
        if (!*found)
            return true;
    }
    for (size_t i = 1; i < count; i++) {
        claim_results_add_pick(data->arena, eval->claims, &eval->picks[i]);
        bind_subject(eval, i, eval->picks[i].row);
    }
    return true;
}

/* A tie has nearly the time of its pick, so it matters only if the claim reads other columns. */
static row_list ties_that_matter(const struct claim_eval *eval, size_t position) {
    const struct claim_subject *subject = &eval->claim->subjects.items[position];
    bool reads_more =
        subject->knee || LIST_ANY(column, subject->columns, !column_follows_time(*column));
    return reads_more ? eval->picks[position].ties : (row_list){0};
}

static bool verdict_is_decided(enum verdict verdict) {
    return verdict == VERDICT_HOLDS || verdict == VERDICT_FAILS;
}

/* A claim about picked cases must also hold for the cases that tie with them. This tries every
 * combination with a tie in place of some subject from `first` on. */
static bool try_ties(struct claim_eval *eval, size_t first, size_t *tries, enum verdict *verdict,
                     struct error *error) {
    for (size_t subject = first; subject < eval->claim->subjects.count; subject++) {
        row_list ties = ties_that_matter(eval, subject);
        for (size_t i = 0; i < ties.count && verdict_is_decided(*verdict); i++) {
            enum verdict other;
            bind_subject(eval, subject, ties.items[i]);
            if (!claim_test(eval, &other, error))
                return false;
            if (other != *verdict || ++*tries > MAX_COMBINATIONS_OF_TIES) {
                *verdict = VERDICT_INCONCLUSIVE;
                eval->doubt = arena_format(eval->data->arena, "%s may be %s",
                                           describe_row(eval->data, ties.items[i], eval->axes),
                                           eval->claim->subjects.items[subject].knee ? "the knee"
                                                                                     : "as fast");
            }
            if (!try_ties(eval, subject + 1, tries, verdict, error))
                return false;
            bind_subject(eval, subject, eval->picks[subject].row);
        }
    }
    return true;
}

static bool judge_with_ties(struct claim_eval *eval, enum verdict *verdict, struct error *error) {
    size_t tries = 0;
    return claim_test(eval, verdict, error) && try_ties(eval, 1, &tries, verdict, error);
}

/* A claim expects a failure if it names that status, or would not hold had the case passed. */
static bool note_expected(struct claim_eval *eval, const struct row *row, struct error *error) {
    enum verdict if_passed = VERDICT_FAILS;
    eval->bound[0].status = STATUS_OK;
    bool ok = eval->claim->names_status[row->status] || claim_test(eval, &if_passed, error);
    eval->bound[0].status = row->status;
    eval->claims->is_expected[row - eval->data->results->rows.items] |= if_passed == VERDICT_FAILS;
    return ok;
}

static bool judge_case(struct claim_eval *eval, const struct row *row, enum verdict *verdict,
                       struct error *error) {
    const struct claim_subject *subject = &eval->claim->subjects.items[0];
    bool is_about_status = reads(subject, COLUMN_STATUS);
    *verdict = VERDICT_NOT_RUN;
    if (row->status == STATUS_PENDING)
        eval->doubt = "some cases are not measured yet";
    bool is_absent = row->status == STATUS_PENDING ||
                     (row->status == STATUS_SKIPPED && !eval->claim->names_status[row->status]);
    if (is_absent || !(is_about_status || status_has_times(row->status)))
        return true;
    bind_subject(eval, 0, row);
    if (subject_reads_time(subject) && status_has_times(row->status) && time_doubt(row->time))
        eval->doubt = time_doubt(row->time);
    return judge_with_ties(eval, verdict, error) &&
           (*verdict != VERDICT_HOLDS || !status_is_failure(row->status) ||
            note_expected(eval, row, error));
}

static bool judge_cases(struct claim_eval *eval, enum verdict *verdict, struct error *error) {
    static const char *const phrases[] = {[VERDICT_HOLDS] = "true of",
                                          [VERDICT_FAILS] = "false of",
                                          [VERDICT_INCONCLUSIVE] = "open for"};
    struct arena *arena = eval->data->arena;
    size_t counts[VERDICT_COUNT] = {0};
    const struct row *examples[VERDICT_COUNT] = {0};
    EACH(row, eval->rows) {
        if (!judge_case(eval, *row, verdict, error))
            return false;
        examples[*verdict] = counts[*verdict]++ ? examples[*verdict] : *row;
    }
    *verdict = verdict_of_all(counts);
    if (*verdict == VERDICT_NOT_RUN) {
        if (!rows_have_times(eval->rows))
            text_add_item(&eval->evidence, "; ", rows_why_untimed(arena, eval->rows));
        return true;
    }
    size_t judged = eval->rows.count - counts[VERDICT_NOT_RUN];
    bind_subject(eval, 0, examples[*verdict]);
    text_add(&eval->evidence, eval->evidence.length ? "; " : "");
    if (judged > 1)
        text_format(&eval->evidence, "%s %zu of %zu cases%s", phrases[*verdict], counts[*verdict],
                    judged, *verdict == VERDICT_HOLDS ? "" : ", such as ");
    if (judged == 1 || *verdict != VERDICT_HOLDS)
        text_add(&eval->evidence, describe_subject(eval, 0));
    if (counts[VERDICT_NOT_RUN])
        text_format(&eval->evidence, "; %zu not measured", counts[VERDICT_NOT_RUN]);
    return true;
}

static bool judge_group(struct claim_eval *eval, enum verdict *verdict, struct error *error) {
    const struct claim *claim = eval->claim;
    bool found = true;
    *verdict = VERDICT_NOT_RUN;
    if (!make_picks(eval, &found, error))
        return false;
    if (!found && eval->doubt) {
        *verdict = VERDICT_INCONCLUSIVE;
        text_add(&eval->evidence, eval->doubt);
    }
    if (!found)
        return true;
    describe_picks(eval);
    bool is_of_each = claim->subjects.count == 1 || claim->subjects.items[0].columns.count;
    if (!(is_of_each ? judge_cases : judge_with_ties)(eval, verdict, error))
        return false;
    if (*verdict == VERDICT_NOT_RUN && !eval->evidence.length)
        text_add(&eval->evidence, "a column that it reads is empty");
    if (*verdict == VERDICT_HOLDS && !eval->doubt && eval->data->is_unfinished)
        eval->doubt = "the run is unfinished";
    /* One case refutes a claim that reads no times, even while other cases are unmeasured. */
    bool is_refuted = *verdict == VERDICT_FAILS && claim->subjects.count == 1 &&
                      !subject_reads_time(&claim->subjects.items[0]);
    if (eval->doubt && *verdict != VERDICT_NOT_RUN && !is_refuted) {
        *verdict = VERDICT_INCONCLUSIVE;
        text_add_item(&eval->evidence, "; ", eval->doubt);
    }
    return true;
}

bool claim_judge(const struct dataset *data, const struct claim *claim,
                 struct claim_results *claims, struct error *error) {
    struct arena *arena = data->arena;
    struct claim_result result = {describe_title(data, data->rows, claim->says), claim->text,
                                  .is_required = claim->is_required};
    row_list rows;
    if (!dataset_select(data, data->rows, claim->cases, &rows, error))
        return false;
    group_list groups = dataset_group(data, rows, claim->per);
    key_list named = keys_worth_naming(data, claim->per);
    EACH(members, groups) {
        struct claim_eval eval = {data, claim, claims, *members,
                                  .axes = axes_varying(data, *members)};
        struct group_verdict group = {.name = describe_row(data, members->items[0], named)};
        bool ok = judge_group(&eval, &group.verdict, error);
        group.evidence = text_finish(&eval.evidence, arena);
        if (!ok)
            return false;
        LIST_ADD(arena, result.groups, group);
    }
    if (!groups.count)
        LIST_ADD(arena, result.groups,
                 (struct group_verdict){VERDICT_NOT_RUN, "", rows_why_untimed(arena, rows)});
    LIST_ADD(arena, claims->all, result);
    return true;
}
