#include "report/claim/trial.h"

struct moment {
    const struct trial *trial;
    double times_us[1 + CLAIM_MOST_PICKS];
    bool lacks_measure;
};

bool subject_reads_time(const struct subject *subject) {
    EACH(column, subject->columns)
        if (column_follows_time(*column))
            return true;
    return false;
}

static bool read_name(void *context, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    struct moment *moment = context;
    const struct sheet *sheet = moment->trial->sheet;
    size_t subject = name->slot / sheet->columns.count;
    const struct column *column = &sheet->columns.items[name->slot % sheet->columns.count];
    *value = sheet_cell_at(sheet, &moment->trial->rows[subject], column, moment->times_us[subject]);
    bool may_be_empty = column->measure == MEASURE_REASON || column->measure == MEASURE_WARNINGS ||
                        (column->measure == MEASURE_NONE && !subject);
    moment->lacks_measure |= value->kind == VALUE_NONE && !may_be_empty;
    return true;
}

/* Gives each case whose time is read a bit; subjects that are the same case share one. */
static unsigned assign_bits(const struct trial *trial, unsigned *bits) {
    unsigned next = 1;
    for (size_t i = 0; i < trial->claim->subjects.count; i++) {
        if (!subject_reads_time(&trial->claim->subjects.items[i]))
            continue;
        for (size_t j = 0; j < i && !bits[i]; j++)
            bits[i] = trial->rows[j].summary.id == trial->rows[i].summary.id ? bits[j] : 0;
        if (!bits[i]) {
            bits[i] = next;
            next *= 2;
        }
    }
    return next;
}

bool trial_judge(const struct trial *trial, enum verdict *verdict, struct error *error) {
    static const double SHORTEST_US = 1e-6; /* an interval may reach 0, where a rate has no value */
    unsigned bits[1 + CLAIM_MOST_PICKS] = {0}, corners = assign_bits(trial, bits), held = 0;
    struct moment moment = {.trial = trial};
    /* After the corners come the medians themselves. */
    for (unsigned corner = 0; corner <= corners; corner++) {
        for (size_t i = 0; i < trial->claim->subjects.count; i++) {
            struct estimate time = trial->rows[i].time;
            double end = corner & bits[i] ? estimate_high(time) : estimate_low(time);
            moment.times_us[i] = corner == corners ? time.value : end == 0 ? SHORTEST_US : end;
        }
        bool holds;
        if (!expr_test(trial->claim->holds, &(struct expr_values){read_name, &moment}, &holds,
                       error))
            return false;
        held += holds;
    }
    *verdict = moment.lacks_measure ? VERDICT_NOT_RUN
               : held > corners     ? VERDICT_HOLDS
               : held == 0          ? VERDICT_FAILS
                                    : VERDICT_INCONCLUSIVE;
    return true;
}
