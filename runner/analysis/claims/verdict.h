/* What claims and published tables have in common: picks, and verdicts on them. */
#pragma once

#include "analysis/dataset/dataset.h"

enum verdict { VERDICT_HOLDS, VERDICT_FAILS, VERDICT_INCONCLUSIVE, VERDICT_NOT_RUN, VERDICT_COUNT };
extern const char *const verdict_names[VERDICT_COUNT];

/* The verdict on "all of these", given how many had each. */
enum verdict verdict_of_all(const size_t counts[VERDICT_COUNT]);

struct group_verdict {
    enum verdict verdict;
    const char *name, *evidence;
};

struct claim_result {
    const char *statement;
    const char *test; /* how it is judged */
    bool is_required; /* to hold, for an exit status of 0 */
    LIST(struct group_verdict) groups;
};

/* Reads the key `required` of a claim or a published table. */
bool required_read(const struct node *node, bool *is_required, struct error *error);

/* What judging gathers. */
struct claim_results {
    LIST(struct claim_result) all;
    row_list picks;    /* made among several cases, and so to be measured afresh */
    row_list expected; /* cases that failed as a claim says they should */
};

/* One of some cases. Luck favours the fastest, so a contested one is judged on later restarts. */
struct pick {
    const struct row *row; /* NULL if there is none to pick */
    row_list candidates;   /* those with times that it beat, and itself */
    row_list ties;         /* that may deserve its place */
    struct estimate time;
    const char *doubt; /* why it cannot bear a verdict, or NULL */
};

struct pick pick_fastest(struct arena *arena, row_list rows);
/* The last case before time starts to grow along the axis. Where the rows could show a knee and do
 * not, the pick has only a doubt. */
struct pick pick_knee(const struct dataset *data, row_list rows, const struct column *axis);
void claim_results_add_pick(struct arena *arena, struct claim_results *claims,
                            const struct pick *pick);

/* Why a time cannot bear a verdict, or NULL. */
const char *time_doubt(struct estimate time);
/* Why none of the rows has times, such as "skipped: no CUDA driver". */
NEVER_NULL const char *rows_why_untimed(struct arena *arena, row_list rows);
