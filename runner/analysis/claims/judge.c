/* From a claim to a verdict for each of its groups, with the evidence in words. */
#include <math.h>

#include "analysis/claims/evaluate.h"
#include "analysis/findings/knee.h"
#include "analysis/table/describe.h"
#include "base/units.h"
#include "results/csv_files.h"

enum { MAX_COMBINATIONS_OF_TIES = 1 << 20 };

struct hearing {
    const struct sheet *sheet;
    const struct claim *claim;
    struct rulings *rulings;
    row_list rows;
    key_list axes; /* that tell the rows apart */
    struct pick picks[1 + CLAIM_MAX_PICKS];
    struct trial trial;
    const char *doubt; /* why no verdict but `inconclusive` is possible */
    struct text evidence;
};

static bool reads(const struct subject *subject, enum column_id measure) {
    EACH(column, subject->columns)
        if ((*column)->measure == measure)
            return true;
    return false;
}

/* Such as "tile=32: 12.3 us (12.1 to 12.5 us), registers=40". */
static const char *describe_subject(const struct hearing *hearing, size_t subject) {
    const struct sheet *sheet = hearing->sheet;
    const struct row *row = &hearing->trial.rows[subject];
    struct text metrics = {0};
    EACH(each, hearing->claim->subjects.items[subject].columns) {
        const struct column *column = *each;
        struct value cell = sheet_cell(sheet, row, column);
        if (keys_contain(hearing->axes, column) || cell.kind == VALUE_NONE)
            continue;
        text_add(&metrics, metrics.length ? ", " : "");
        if (column_follows_time(column) && *measures[column->measure].unit)
            text_add(&metrics, describe_measure(sheet->arena, column->measure, value_real(cell)));
        else
            text_format(&metrics, "%s=%s", column->name,
                        value_string(sheet->arena, csv_measured(cell)));
        if (column->measure == COLUMN_TIME && !isnan(row->time.low))
            text_format(&metrics, " (%s)", describe_interval(sheet->arena, row->time));
    }
    const char *name = describe_row(sheet, row, hearing->axes);
    const char *separator = *name && metrics.length ? ": " : "";
    return arena_format(sheet->arena, "%s%s%s", name, separator,
                        text_finish(&metrics, sheet->arena));
}

static void describe_picks(struct hearing *hearing) {
    const struct claim *claim = hearing->claim;
    for (size_t i = 1; i < claim->subjects.count; i++)
        text_add_item(&hearing->evidence, "; ", describe_subject(hearing, i));
    if (claim->subjects.count == 3 && reads(&claim->subjects.items[1], COLUMN_TIME) &&
        reads(&claim->subjects.items[2], COLUMN_TIME))
        text_format(&hearing->evidence, "; ratio %s",
                    units_number(hearing->picks[1].time.value / hearing->picks[2].time.value).text);
}

static void seat(struct hearing *hearing, size_t subject, const struct row *row) {
    hearing->trial.rows[subject] = *row;
    for (size_t i = 1; i < hearing->claim->subjects.count; i++)
        if (hearing->picks[i].row == row)
            hearing->trial.rows[subject].time = hearing->picks[i].time;
}

static void explain_absence(struct hearing *hearing, const struct subject *subject, row_list rows) {
    if (subject->knee && rows_any(rows, status_has_times))
        text_format(&hearing->evidence, "a knee needs %d values of %s", KNEE_FEWEST_LEVELS,
                    subject->knee->name);
    else
        text_add(&hearing->evidence, rows_excuse(hearing->sheet->arena, rows));
}

/* Clears `found` if a subject has nothing to pick, and then leaves a doubt only if it might have.
 */
static bool make_picks(struct hearing *hearing, bool *found, struct error *error) {
    const struct sheet *sheet = hearing->sheet;
    size_t count = hearing->claim->subjects.count;
    for (size_t i = 1; i < count; i++) {
        const struct subject *subject = &hearing->claim->subjects.items[i];
        struct pick *pick = &hearing->picks[i];
        row_list rows;
        if (!sheet_select(sheet, hearing->rows, subject->condition, &rows, error))
            return false;
        *pick = subject->knee ? pick_knee(sheet, rows, subject->knee)
                              : pick_fastest(sheet->arena, rows);
        *found = pick->row;
        hearing->doubt = *found && hearing->doubt ? hearing->doubt : pick->doubt;
        if (!*found && !pick->doubt)
            explain_absence(hearing, subject, rows);
        if (!*found)
            return true;
    }
    for (size_t i = 1; i < count; i++) {
        rulings_add_pick(sheet->arena, hearing->rulings, &hearing->picks[i]);
        seat(hearing, i, hearing->picks[i].row);
    }
    return true;
}

/* A tie has much the same time as its pick, so it matters only if more than that is read. */
static row_list ties_that_matter(const struct hearing *hearing, size_t position) {
    const struct subject *subject = &hearing->claim->subjects.items[position];
    bool reads_more = subject->knee;
    EACH(column, subject->columns)
        reads_more |= !column_follows_time(*column);
    return reads_more ? hearing->picks[position].ties : (row_list){0};
}

/* A claim about which cases are picked must also be true of those that tie with them, in every
 * combination. This tries each that has a tie in the place of some subject from `first` on. */
static bool try_ties(struct hearing *hearing, size_t first, size_t *tries, enum verdict *verdict,
                     struct error *error) {
    for (size_t subject = first; subject < hearing->claim->subjects.count; subject++) {
        row_list ties = ties_that_matter(hearing, subject);
        for (size_t i = 0; i < ties.count && *verdict <= VERDICT_FAILS; i++) {
            enum verdict other;
            seat(hearing, subject, ties.items[i]);
            if (!trial_judge(&hearing->trial, &other, error))
                return false;
            if (other != *verdict || ++*tries > MAX_COMBINATIONS_OF_TIES) {
                *verdict = VERDICT_INCONCLUSIVE;
                hearing->doubt = arena_format(
                    hearing->sheet->arena, "%s may be %s",
                    describe_row(hearing->sheet, ties.items[i], hearing->axes),
                    hearing->claim->subjects.items[subject].knee ? "the knee" : "as fast");
            }
            if (!try_ties(hearing, subject + 1, tries, verdict, error))
                return false;
            seat(hearing, subject, hearing->picks[subject].row);
        }
    }
    return true;
}

static bool judge_trial(struct hearing *hearing, enum verdict *verdict, struct error *error) {
    size_t tries = 0;
    return trial_judge(&hearing->trial, verdict, error) &&
           try_ties(hearing, 1, &tries, verdict, error);
}

/* A claim expects a failure if it names that status, or would not hold had the case passed. */
static bool note_expected(struct hearing *hearing, const struct row *row, struct error *error) {
    enum verdict if_passed = VERDICT_FAILS;
    hearing->trial.rows[0].status = STATUS_OK;
    bool ok = hearing->claim->names_status[row->status] ||
              trial_judge(&hearing->trial, &if_passed, error);
    hearing->trial.rows[0].status = row->status;
    if (if_passed == VERDICT_FAILS)
        LIST_ADD(hearing->sheet->arena, hearing->rulings->expected, row);
    return ok;
}

static bool judge_case(struct hearing *hearing, const struct row *row, enum verdict *verdict,
                       struct error *error) {
    const struct subject *subject = &hearing->claim->subjects.items[0];
    bool is_about_status = reads(subject, COLUMN_STATUS);
    *verdict = VERDICT_NOT_RUN;
    if (row->status == STATUS_PENDING)
        hearing->doubt = "some cases are not measured yet";
    bool is_absent = row->status == STATUS_PENDING ||
                     (row->status == STATUS_SKIPPED && !hearing->claim->names_status[row->status]);
    if (is_absent || !(is_about_status || status_has_times(row->status)))
        return true;
    seat(hearing, 0, row);
    if (subject_reads_time(subject) && status_has_times(row->status) && time_doubt(row->time))
        hearing->doubt = time_doubt(row->time);
    return judge_trial(hearing, verdict, error) &&
           (*verdict != VERDICT_HOLDS || !status_is_failure(row->status) ||
            note_expected(hearing, row, error));
}

static bool judge_cases(struct hearing *hearing, enum verdict *verdict, struct error *error) {
    static const char *const phrases[] = {"true of", "false of", "open for"};
    struct arena *arena = hearing->sheet->arena;
    size_t counts[VERDICT_COUNT] = {0};
    const struct row *examples[VERDICT_COUNT] = {0};
    EACH(row, hearing->rows) {
        if (!judge_case(hearing, *row, verdict, error))
            return false;
        examples[*verdict] = counts[*verdict]++ ? examples[*verdict] : *row;
    }
    *verdict = verdict_of_all(counts);
    if (*verdict == VERDICT_NOT_RUN) {
        if (!rows_any(hearing->rows, status_has_times))
            text_add_item(&hearing->evidence, "; ", rows_excuse(arena, hearing->rows));
        return true;
    }
    size_t judged = hearing->rows.count - counts[VERDICT_NOT_RUN];
    seat(hearing, 0, examples[*verdict]);
    text_add(&hearing->evidence, hearing->evidence.length ? "; " : "");
    if (judged > 1)
        text_format(&hearing->evidence, "%s %zu of %zu cases%s", phrases[*verdict],
                    counts[*verdict], judged, *verdict == VERDICT_HOLDS ? "" : ", such as ");
    if (judged == 1 || *verdict != VERDICT_HOLDS)
        text_add(&hearing->evidence, describe_subject(hearing, 0));
    if (counts[VERDICT_NOT_RUN])
        text_format(&hearing->evidence, "; %zu not measured", counts[VERDICT_NOT_RUN]);
    return true;
}

static bool judge_group(struct hearing *hearing, enum verdict *verdict, struct error *error) {
    const struct claim *claim = hearing->claim;
    bool found = true;
    *verdict = VERDICT_NOT_RUN;
    if (!make_picks(hearing, &found, error))
        return false;
    if (!found && hearing->doubt) {
        *verdict = VERDICT_INCONCLUSIVE;
        text_add(&hearing->evidence, hearing->doubt);
    }
    if (!found)
        return true;
    describe_picks(hearing);
    bool is_of_each = claim->subjects.count == 1 || claim->subjects.items[0].columns.count;
    if (!(is_of_each ? judge_cases : judge_trial)(hearing, verdict, error))
        return false;
    if (*verdict == VERDICT_NOT_RUN && !hearing->evidence.length)
        text_add(&hearing->evidence, "a column that it reads is empty");
    if (*verdict == VERDICT_HOLDS && !hearing->doubt && hearing->sheet->is_unfinished)
        hearing->doubt = "the run is unfinished";
    /* A case that is plainly wrong refutes a claim about status, whatever is still to come. */
    bool is_refuted = *verdict == VERDICT_FAILS && claim->subjects.count == 1 &&
                      !subject_reads_time(&claim->subjects.items[0]);
    if (hearing->doubt && *verdict != VERDICT_NOT_RUN && !is_refuted) {
        *verdict = VERDICT_INCONCLUSIVE;
        text_add_item(&hearing->evidence, "; ", hearing->doubt);
    }
    return true;
}

bool claim_judge(const struct sheet *sheet, const struct claim *claim, struct rulings *rulings,
                 struct error *error) {
    struct arena *arena = sheet->arena;
    struct ruling ruling = {describe_title(sheet, sheet->rows, claim->says), claim->text,
                            .is_required = claim->is_required};
    row_list rows;
    if (!sheet_select(sheet, sheet->rows, claim->cases, &rows, error))
        return false;
    group_list groups = sheet_group(sheet, rows, claim->per);
    key_list named = keys_worth_naming(sheet, claim->per);
    EACH(group, groups) {
        struct hearing hearing = {sheet,
                                  claim,
                                  rulings,
                                  *group,
                                  axes_varying(sheet, *group),
                                  .trial = {sheet, .claim = claim}};
        struct judgement judgement = {.group = describe_row(sheet, group->items[0], named)};
        bool ok = judge_group(&hearing, &judgement.verdict, error);
        judgement.evidence = text_finish(&hearing.evidence, arena);
        if (!ok)
            return false;
        LIST_ADD(arena, ruling.judgements, judgement);
    }
    if (!groups.count)
        LIST_ADD(arena, ruling.judgements,
                 (struct judgement){VERDICT_NOT_RUN, "", rows_excuse(arena, rows)});
    LIST_ADD(arena, rulings->all, ruling);
    return true;
}
