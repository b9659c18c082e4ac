/* Whether measured figures agree with published ones: in order, in ratio, or outright. */
#include <math.h>

#include "analysis/published/published.h"
#include "analysis/table/describe.h"
#include "base/units.h"

typedef LIST(struct pairing *) pairing_list;

struct tally {
    size_t counts[VERDICT_COUNT];
    const char *example; /* of the worst disagreement */
    double worst;
};

static const char *name_of(struct arena *arena, const struct encounter *encounter,
                           const struct pairing *pairing) {
    const struct published_table *table = &encounter->published->table;
    return published_row_name(arena, table, pairing->theirs, table->keys);
}

/* A figure is furthest below its side's mean when it is at its low end and the others at their
 * high ends. Without an interval, the ends are NaN. */
static void set_relative_ratios(struct encounter *encounter, pairing_list judged) {
    double count = (double)judged.count, ours = 0, theirs = 0, lows = 0, highs = 0;
    EACH(pairing, judged) {
        ours += log((*pairing)->ours.value) / count;
        theirs += log((*pairing)->theirs->figure) / count;
        lows += log((*pairing)->ours.low) / count;
        highs += log((*pairing)->ours.high) / count;
    }
    encounter->our_mean = exp(ours);
    encounter->their_mean = exp(theirs);
    EACH(each, judged) {
        struct estimate own = (*each)->ours;
        double published = (*each)->theirs->figure / encounter->their_mean;
        double own_share = log(own.high / own.low) / count;
        (*each)->ratio = (struct estimate){own.value / encounter->our_mean / published,
                                           own.low / exp(highs - own_share) / published,
                                           own.high / exp(lows + own_share) / published};
    }
}

static void set_ratios(struct encounter *encounter, pairing_list judged) {
    encounter->our_mean = encounter->their_mean = 1;
    EACH(each, judged) {
        double published = (*each)->theirs->figure;
        struct estimate own = (*each)->ours;
        (*each)->ratio =
            (struct estimate){own.value / published, own.low / published, own.high / published};
    }
    if (published_is_relative(encounter->published) && judged.count)
        set_relative_ratios(encounter, judged);
}

static void weigh_ratios(struct arena *arena, const struct encounter *encounter,
                         pairing_list judged, struct tally *tally) {
    double least = 1 - encounter->published->within, most = 1 + encounter->published->within;
    EACH(each, judged) {
        struct pairing *pairing = *each;
        struct estimate ratio = pairing->ratio;
        pairing->verdict = pairing->pick.doubt                        ? VERDICT_INCONCLUSIVE
                           : ratio.low >= least && ratio.high <= most ? VERDICT_HOLDS
                           : ratio.high < least || ratio.low > most   ? VERDICT_FAILS
                                                                      : VERDICT_INCONCLUSIVE;
        tally->counts[pairing->verdict]++;
        if (pairing->verdict == VERDICT_FAILS && fabs(log(ratio.value)) > tally->worst) {
            tally->worst = fabs(log(ratio.value));
            tally->example =
                arena_format(arena, "%s is %s times the published %s",
                             name_of(arena, encounter, pairing), units_number(ratio.value).text,
                             published_is_relative(encounter->published) ? "share" : "figure");
        }
    }
}

/* A row has the worst verdict of the pairs that it is in. */
static void charge(struct pairing *pairing, enum verdict verdict) {
    size_t counts[VERDICT_COUNT] = {0};
    counts[pairing->verdict] = counts[verdict] = 1;
    pairing->verdict = verdict_of_all(counts);
}

static void weigh_order(struct arena *arena, const struct encounter *encounter, pairing_list judged,
                        struct tally *tally) {
    const struct pairing *worst_less = NULL, *worst_more = NULL;
    EACH(a, judged)
        EACH(b, judged) {
            struct pairing *less = *a, *more = *b;
            double published = more->theirs->figure / less->theirs->figure;
            if (published <= 1 + encounter->published->within || less->row == more->row)
                continue;
            enum verdict verdict = less->pick.doubt || more->pick.doubt ? VERDICT_INCONCLUSIVE
                                   : less->ours.high < more->ours.low   ? VERDICT_HOLDS
                                   : less->ours.low > more->ours.high   ? VERDICT_FAILS
                                                                        : VERDICT_INCONCLUSIVE;
            tally->counts[verdict]++;
            charge(less, verdict);
            charge(more, verdict);
            double reversal = fmin(published, less->ours.value / more->ours.value);
            if (verdict == VERDICT_FAILS && reversal > tally->worst)
                tally->worst = reversal, worst_less = less, worst_more = more;
        }
    bool is_time = encounter->published->table.measure == COLUMN_TIME;
    if (worst_less)
        tally->example = arena_format(arena, "(%s) was faster than (%s), and is slower here",
                                      name_of(arena, encounter, is_time ? worst_less : worst_more),
                                      name_of(arena, encounter, is_time ? worst_more : worst_less));
}

static const char *why_not_run(struct arena *arena, const struct encounter *encounter,
                               size_t judged) {
    if (judged)
        return judged == 1 ? "only one row has a measured case" : "no two published figures differ";
    if (rows_any(encounter->rows, status_has_times))
        return encounter->published->table.measure == COLUMN_TIME
                   ? "every row that was measured is excluded"
                   : "no case has this rate; declare 'work'";
    return rows_excuse(arena, encounter->rows);
}

static const char *evidence_of(struct arena *arena, const struct encounter *encounter,
                               const struct tally *tally) {
    const size_t *counts = tally->counts;
    bool by_order = encounter->published->match == MATCH_ORDER;
    size_t included = 0, judged = 0;
    const char *doubt = NULL;
    EACH(pairing, encounter->pairings) {
        included += !pairing->theirs->excluded;
        judged += pairing_is_judged(pairing);
        doubt = pairing_is_judged(pairing) && pairing->pick.doubt ? pairing->pick.doubt : doubt;
    }
    size_t total = counts[VERDICT_HOLDS] + counts[VERDICT_FAILS] + counts[VERDICT_INCONCLUSIVE];
    if (!total)
        return why_not_run(arena, encounter, judged);
    struct text text = {0};
    text_format(&text, "%zu of %s agree", counts[VERDICT_HOLDS],
                describe_count(arena, total, by_order ? "pair" : "row"));
    if (counts[VERDICT_INCONCLUSIVE])
        text_format(&text, ", %zu open", counts[VERDICT_INCONCLUSIVE]);
    if (tally->example)
        text_format(&text, "; %s", tally->example);
    if (judged < included)
        text_format(&text, "; %zu of %zu rows not measured", included - judged, included);
    if (doubt)
        text_format(&text, "; %s", doubt);
    return text_finish(&text, arena);
}

struct judgement encounter_weigh(const struct sheet *sheet, struct encounter *encounter) {
    struct arena *arena = sheet->arena;
    enum match match = encounter->published->match;
    pairing_list judged = {0};
    bool is_unfinished = sheet->is_unfinished;
    EACH(pairing, encounter->pairings) {
        pairing->verdict = VERDICT_NOT_RUN;
        pairing->ratio = (struct estimate){NAN, NAN, NAN};
        is_unfinished |= pairing->row && pairing->row->status == STATUS_PENDING;
        if (pairing_is_judged(pairing))
            LIST_ADD(arena, judged, pairing);
    }
    set_ratios(encounter, judged);
    struct tally tally = {0};
    if (match == MATCH_ORDER)
        weigh_order(arena, encounter, judged, &tally);
    else if (match == MATCH_ABSOLUTE || (match == MATCH_RATIO && judged.count > 1))
        weigh_ratios(arena, encounter, judged, &tally);
    enum verdict verdict = verdict_of_all(tally.counts);
    return (struct judgement){verdict == VERDICT_HOLDS && is_unfinished ? VERDICT_INCONCLUSIVE
                                                                        : verdict,
                              encounter->group, evidence_of(arena, encounter, &tally)};
}
