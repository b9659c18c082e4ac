/* Compares two runs, case by case. */
#pragma once

#include "analysis/dataset/folder.h"

/* The values below CHANGE_COUNT are those of enum change, for a case with times in both runs. */
enum pair_outcome {
    OUTCOME_BROKEN = CHANGE_COUNT, /* failed in the new run, and not in the old */
    OUTCOME_LOST,                  /* had times, and is now skipped or invalid */
    OUTCOME_UNVERIFIED, /* has times on both sides, but no longer a check of its values */
    OUTCOME_FIXED,
    OUTCOME_UNTIMED, /* any other case that lacks times on a side */
    OUTCOME_ONLY_OLD,
    OUTCOME_ONLY_NEW,
    OUTCOME_COUNT,
};

NEVER_NULL const char *outcome_name(enum pair_outcome outcome);

struct case_pair {
    const struct row *old, *new; /* one may be NULL */
    enum pair_outcome outcome;
    struct estimate ratio; /* of the new time to the old */
};

typedef LIST(struct case_pair) pair_list;

bool pair_is_timed(const struct case_pair *pair); /* in both runs */

struct comparison {
    struct results_folder *old, *new;
    struct arena *arena;
    pair_list pairs; /* in the new run's order, then those that only the old has */
    /* Each variant's best case for a problem in each run, where the runs have different cases. */
    pair_list bests;
    /* A new case of a variant that has both lost a problem and gained one, or NULL. */
    const struct row *replacement;
    bool is_of_searches;          /* one of the runs is a search */
    bool is_rerun;                /* its ratios are from restarts that took turns */
    string_list axes;             /* that tell cases apart, in either run or between the two */
    size_t counts[OUTCOME_COUNT]; /* of `pairs` */
};

/* Fails if a case was measured with different timers. */
bool comparison_init(struct comparison *comparison, struct results_folder *old,
                     struct results_folder *new, struct error *error);
/* For two runs whose restarts took turns: takes each ratio from the ratios of those restarts. The
 * chance that any interval lies above its true ratio is at most `risk`. */
void comparison_pair_restarts(struct comparison *comparison, double risk);
/* The pair's value of a parameter: from the new run, if that has the case. */
struct value pair_parameter(const struct comparison *comparison, const struct case_pair *pair,
                            const char *name);
