/* Claims: conditions on the results that an experiment says are true. */
#pragma once

#include "analysis/claims/verdict.h"

enum { CLAIM_MAX_PICKS = 8 };

/* A case that a claim reads: each case in turn, or the one that best(...) or knee(...) picks. */
struct claim_subject {
    struct expr *condition;    /* on the cases to pick from; NULL for any case */
    const struct column *knee; /* the axis of a knee(...) */
    key_list columns;          /* that the claim reads of this case */
};

struct claim {
    const char *says, *text;
    /* A name's slot is its subject's position times the number of columns, plus its column's. */
    struct expr *holds;
    struct expr *cases;
    key_list per;
    bool is_required;
    LIST(struct claim_subject) subjects; /* the first stands for each case in turn */
    bool names_status[STATUS_COUNT];
};

extern const struct field claim_fields[];

bool claim_read(const struct dataset *data, const struct node *node, struct claim *claim,
                struct error *error);
