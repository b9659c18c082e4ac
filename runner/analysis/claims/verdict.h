/* What claims and published tables have in common: picked cases, and verdicts. */
#pragma once

#include "analysis/dataset/dataset.h"

enum verdict { VERDICT_HOLDS, VERDICT_FAILS, VERDICT_INCONCLUSIVE, VERDICT_NOT_RUN, VERDICT_COUNT };
extern const char *const verdict_names[VERDICT_COUNT];

/* The verdict on several parts together, from the count of parts with each verdict. */
enum verdict verdict_of_all(const size_t counts[VERDICT_COUNT]);

struct group_verdict {
    enum verdict verdict;
    const char *name, *evidence;
};

struct claim_result {
    const char *statement;
    const char *test; /* the condition behind the statement */
    bool is_required; /* a failure sets the exit status */
    bool is_partial;  /* a row of its published table was judged on no device */
    LIST(struct group_verdict) groups;
};

/* Reads the key `required` of a claim or a published table. */
bool required_read(const struct node *node, bool *is_required, struct error *error);

/* The results of all claims and published tables. */
struct claim_results {
    LIST(struct claim_result) all;
    row_list picks;    /* cases picked from several, whose times need confirmation */
    bool *is_expected; /* once judged, for each row: it failed as a claim says it should */
};

/* A case that is chosen from several. Luck favours the fastest case, so its time comes from later
 * restarts, which confirm it. */
struct pick {
    const struct row *row; /* NULL if there is none to pick */
    row_list candidates;   /* the cases with times, the pick among them */
    row_list ties;         /* the candidates that are not shown to be slower */
    struct estimate time;
    const char *doubt; /* why the pick allows no verdict, or NULL */
};

struct pick pick_fastest(struct arena *arena, row_list rows);
/* The last case before time starts to grow along the axis. If there are enough values for a knee
 * but no knee, the pick has a doubt and no row. */
struct pick pick_knee(const struct dataset *data, row_list rows, const struct column *axis);
void claim_results_add_pick(struct arena *arena, struct claim_results *claims,
                            const struct pick *pick);

/* Why a time allows no verdict, or NULL. */
const char *time_doubt(struct estimate time);
/* Why none of the rows has times, such as "skipped: no CUDA driver". */
NEVER_NULL const char *rows_why_untimed(struct arena *arena, row_list rows);
