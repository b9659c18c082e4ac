/* Whether measured figures agree with published ones: in order, in ratio, or outright. */
#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/published/published.h"
#include "base/units.h"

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

/* A figure is furthest below its side's mean when it is at its low end and the others at their
 * high ends. Without an interval, the ends are NaN. */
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
    if (judged)
        return judged == 1 ? "only one row has a measured case" : "no two published figures differ";
    if (rows_any(match->rows, status_has_times))
        return match->published->table.measure == COLUMN_TIME
                   ? "every row that was measured is excluded"
                   : "no case has this rate; declare 'work'";
    return rows_why_untimed(arena, match->rows);
}

static const char *evidence_of(struct arena *arena, const struct published_match *match,
                               const struct check_counts *totals) {
    const size_t *counts = totals->counts;
    bool by_order = match->published->rule == MATCH_ORDER;
    size_t included = 0, judged = 0;
    const char *doubt = NULL;
    EACH(pair, match->pairs) {
        included += !pair->theirs->excluded;
        judged += matched_row_is_judged(pair);
        doubt = matched_row_is_judged(pair) && pair->pick.doubt ? pair->pick.doubt : doubt;
    }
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

struct group_verdict published_check(const struct dataset *data, struct published_match *match) {
    struct arena *arena = data->arena;
    enum match_rule rule = match->published->rule;
    matched_rows judged = {0};
    bool is_unfinished = data->is_unfinished;
    EACH(pair, match->pairs) {
        pair->verdict = VERDICT_NOT_RUN;
        pair->ratio = (struct estimate){NAN, NAN, NAN};
        is_unfinished |= pair->row && pair->row->status == STATUS_PENDING;
        if (matched_row_is_judged(pair))
            LIST_ADD(arena, judged, pair);
    }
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
