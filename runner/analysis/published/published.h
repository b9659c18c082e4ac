/* Published tables: someone else's numbers, matched with this run's cases and judged. */
#pragma once

#include "analysis/claims/verdict.h"
#include "analysis/published/table.h"

enum match_rule { MATCH_ORDER, MATCH_RATIO, MATCH_ABSOLUTE, MATCH_NONE };
extern const char *const match_names[MATCH_NONE], *const decimal_mark_names[2],
                                                      *const statistic_names[2];

struct published {
    const char *name; /* the file's stem */
    const char *says, *source, *device;
    struct published_table table;
    struct expr *cases;
    enum match_rule rule;
    bool is_required;
    bool is_of_minimums; /* its numbers are from the fastest sample, not the median */
    double within;       /* a fraction */
};

/* A published row beside the fastest case that matches it. */
struct matched_row {
    const struct published_row *theirs;
    const struct row *row; /* may have no times; NULL if no case matches */
    struct pick pick;
    struct estimate ours;  /* the measured time, rate or speed-up, as the table has it */
    struct estimate ratio; /* ours to theirs; if relative, each is divided by its mean first */
    enum verdict verdict;
};

/* A table beside the cases of one device. */
struct published_match {
    const struct published *published;
    const char *group;
    row_list rows;
    LIST(struct matched_row) pairs;
    double our_mean, their_mean; /* geometric means of the judged rows; 1 unless relative */
};

typedef LIST(struct published_match) published_matches;

extern const struct field published_fields[];

/* Reads an entry of `published`, whose fields are checked and whose table is at `path`. */
bool published_read(const struct dataset *data, const struct node *node, const char *path,
                    bool is_stored, struct published *published, struct error *error);
/* Adds a match for each device that has a matching case, or else one empty match. If the table has
 * the key `match`, also adds a result to `claims`. */
bool published_judge(const struct dataset *data, const struct published *published,
                     published_matches *matches, struct claim_results *claims, struct error *error);

bool matched_row_is_judged(const struct matched_row *pair);
bool published_is_relative(const struct published *published);
/* A published row's values under some of the table's keys, such as "memory=shared". */
NEVER_NULL const char *published_row_name(struct arena *arena, const struct published_table *table,
                                          const struct published_row *row, key_list keys);
