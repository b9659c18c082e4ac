/* What claims and published tables have in common: picks, and verdicts on them. */
#pragma once

#include "report/sheet.h"

enum verdict { VERDICT_HOLDS, VERDICT_FAILS, VERDICT_INCONCLUSIVE, VERDICT_NOT_RUN, VERDICT_COUNT };
extern const char *const verdict_names[VERDICT_COUNT];

/* The verdict on "all of these", given how many had each. */
enum verdict verdict_of_all(const size_t counts[VERDICT_COUNT]);

struct judgement {
    enum verdict verdict;
    const char *group, *evidence;
};

struct finding {
    const char *statement;
    const char *test; /* how it is judged */
    bool is_required; /* to hold, for an exit status of 0 */
    LIST(struct judgement) judgements;
};

/* Reads the key `required` of a claim or a published table. */
bool required_read(const struct node *node, bool *is_required, struct error *error);

/* What judging gathers. */
struct findings {
    LIST(struct finding) all;
    row_list picks;    /* made among several cases, and so to be measured afresh */
    row_list expected; /* cases that failed as a claim says they should */
};

/* The fastest of some cases. Luck favours it, so a contested one is judged on later restarts. */
struct pick {
    const struct row *row; /* NULL if no case has times */
    row_list candidates;   /* those with times */
    struct estimate time;
    const char *doubt; /* why it cannot bear a verdict, or NULL */
};

struct pick pick_fastest(struct arena *arena, row_list rows);
void findings_add_pick(struct arena *arena, struct findings *findings, const struct pick *pick);

/* Why a time cannot bear a verdict, or NULL. */
const char *time_doubt(struct estimate time);
/* Why none of the rows has times, such as "skipped: no CUDA driver". */
NEVER_NULL const char *rows_excuse(struct arena *arena, row_list rows);
/* Names a group of rows by its keys; by its device only where the backend leaves that open. */
NEVER_NULL const char *group_name(const struct sheet *sheet, row_list group, key_list keys);
