/* Chooses the cases of a run that cannot measure them all.
 *
 * Rounds of new cases are screened, in one restart each, until a budget is spent. The fastest few
 * of each space become finalists and are measured in full. The fastest of those is selected and
 * measured again. Each step follows from the plan and the results alone. */
#pragma once

#include "results/results.h"
#include "search/space.h"

/* A zeroed search can be released. */
struct search {
    struct plan *plan;
    enum strategy strategy; /* the file's, or else the one that a stored search began with */
    struct spaces spaces;
    struct hash_index required;  /* the row ids of the cases that meet `always` */
    const struct error *mistake; /* the first mistake met in the experiment, or NULL */
};

/* Finds the plan's spaces. Release it even if this fails. */
bool search_init(struct search *search, struct plan *plan, struct error *error);
void search_release(struct search *search);
/* Checks a sample of the cases, and shows the plan the files that cases may read. */
bool search_check(struct search *search, struct error *error);

/* Finds the cases of `always`, of the baseline and of `from`. `earlier` is the path of the journal
 * that `from` names, or NULL. */
bool search_find_openings(struct search *search, const char *earlier, struct error *error);
bool search_requires(const struct search *search, const struct row *row); /* by `always` */

/* The strategy and the size of all spaces together, as the journal keeps them. */
struct search_summary search_describe(const struct search *search);

#define NO_SPACE SIZE_MAX

/* Adds a case from the journal to the plan. `index` gets the case's space, or NO_SPACE if the plan
 * has no such case. The space differs from that of its coordinates only if the plan has changed. */
bool search_recall(struct search *search, const struct case_summary *summary, size_t *index,
                   struct error *error);
/* For `ksweep plan`: adds all cases to the plan or, with `is_sample`, a few from each space. */
bool search_list(struct search *search, bool is_sample, struct error *error);

/* What a search has decided, for the caller to record. An empty step ends the search. */
struct search_step {
    struct arena arena;
    LIST(struct case_summary) cases; /* new ones, which the plan has been given */
    LIST(uint64_t) finalists;        /* row ids */
    LIST(uint64_t) winners;
    string_list notes;
};

static inline bool search_step_is_empty(const struct search_step *step) {
    return !step->cases.count && !step->finalists.count && !step->winners.count;
}

/* Chooses the first round, or the last one again if a run may have ended while recording it. This
 * and the next three need derived results. */
struct search_step search_begin(struct search *search, const struct results *results);
/* Chooses the next step, once the schedule has nothing left. */
struct search_step search_advance(struct search *search, const struct results *results);

/* For `time`: how much longer cases may be screened, and the spacing that the restarts of this
 * finalist can have. */
double search_screening_left_s(const struct search *search, const struct results *results);
double search_spacing_s(const struct search *search, const struct results *results,
                        const struct row *row);

/* A screening can stop early above this time, since the case cannot become a finalist. 0 if there
 * is no such time. It follows from the screenings that have been noted. */
double search_hopeless_us(const struct search *search, const struct results *results,
                          const struct row *row);
void search_note_screening(struct search *search, const struct row *row);
