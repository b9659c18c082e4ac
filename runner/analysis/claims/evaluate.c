#include "analysis/claims/evaluate.h"

#include <math.h>

#include "expr/range.h"

enum { MAX_SUBJECTS = 1 + CLAIM_MAX_PICKS, MAX_HALVINGS = 32, MAX_BOXES = 2048 };

/* A range of times for each unknown, and one time within it. */
struct box {
    struct estimate times_us[MAX_SUBJECTS];
};

struct interval_test {
    const struct claim_bindings *bindings;
    /* Each case whose time is read is an unknown. Subjects that are the same case share one. */
    size_t unknown_of[MAX_SUBJECTS], unknown_count;
    struct box box;
    unsigned boxes_left;
    bool lacks_measure;
};

bool subject_reads_time(const struct claim_subject *subject) {
    EACH(column, subject->columns)
        if (column_follows_time(*column))
            return true;
    return false;
}

static bool read_value(void *context, const struct expr *name, struct value *value,
                       struct error *error) {
    (void)error;
    struct interval_test *test = context;
    const struct dataset *data = test->bindings->data;
    size_t subject = name->slot / data->columns.count;
    const struct column *column = &data->columns.items[name->slot % data->columns.count];
    *value = dataset_cell_at(data, &test->bindings->rows[subject], column,
                             test->box.times_us[test->unknown_of[subject]].value);
    bool may_be_empty = column->id == COLUMN_REASON || column->id == COLUMN_WARNINGS ||
                        (column->id == COLUMN_NONE && !subject);
    test->lacks_measure |= value->kind == VALUE_NONE && !may_be_empty;
    return true;
}

static bool read_range(void *context, const struct expr *name, struct range *range) {
    const struct interval_test *test = context;
    column_list columns = test->bindings->data->columns;
    size_t subject = name->slot / columns.count, position = name->slot % columns.count;
    if (!column_follows_time(&columns.items[position]))
        return false;
    size_t unknown = test->unknown_of[subject];
    const struct row *row = &test->bindings->rows[subject];
    double a = column_value(columns.items[position].id, row, test->box.times_us[unknown].low);
    double b = column_value(columns.items[position].id, row, test->box.times_us[unknown].high);
    *range = (struct range){fmin(a, b), fmax(a, b), 1 + unknown * columns.count + position, 1};
    return true;
}

static struct interval_test test_of(const struct claim_bindings *bindings) {
    static const double SHORTEST_US = 1e-6; /* an interval may reach 0, where a rate has no value */
    struct interval_test test = {bindings, .boxes_left = MAX_BOXES};
    uint64_t ids[MAX_SUBJECTS];
    for (size_t i = 0; i < bindings->claim->subjects.count; i++) {
        if (!subject_reads_time(&bindings->claim->subjects.items[i]))
            continue;
        size_t unknown = 0;
        while (unknown < test.unknown_count && ids[unknown] != bindings->rows[i].summary.id)
            unknown++;
        test.unknown_of[i] = unknown;
        test.unknown_count += unknown == test.unknown_count;
        ids[unknown] = bindings->rows[i].summary.id;
        struct estimate time = bindings->rows[i].time;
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

/* Whether the claim is shown to be `truth` all over the box. Where interval arithmetic is too
 * coarse to tell, each half is tried, until a point in one has the other answer. */
static bool is_always(struct interval_test *test, struct box box, bool expected,
                      unsigned halvings) {
    const struct expr_ranges ranges = {{read_value, test}, read_range};
    const struct expr *holds = test->bindings->claim->holds;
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

bool claim_test(const struct claim_bindings *bindings, enum verdict *verdict, struct error *error) {
    struct interval_test test = test_of(bindings);
    bool holds;
    if (!expr_test(bindings->claim->holds, &(struct expr_values){read_value, &test}, &holds, error))
        return false;
    if (test.lacks_measure)
        *verdict = VERDICT_NOT_RUN;
    else if (test.unknown_count && !is_always(&test, test.box, holds, 0))
        *verdict = VERDICT_INCONCLUSIVE;
    else
        *verdict = holds ? VERDICT_HOLDS : VERDICT_FAILS;
    return true;
}
