/* Judges a run by its experiment's claims and published tables. Nothing here prints or draws. */
#pragma once

#include "analysis/claims/judge.h"
#include "analysis/findings/findings.h"
#include "analysis/published/published.h"

/* The claims and published tables of an experiment. The caller sets the first three members. */
struct analysis_spec {
    const struct dataset *data;
    const struct experiment *experiment;
    bool is_stored; /* the experiment is the copy in a results folder */
    LIST(struct claim) claims;
    LIST(struct published) published;
    string_list files; /* the tables and templates, as the experiment writes their paths */
};

bool analysis_spec_read(struct analysis_spec *spec, struct error *error);
/* Returns the path of the file that `node` names, and adds that file to `files`. */
const char *analysis_spec_find_file(struct analysis_spec *spec, const struct node *node,
                                    struct error *error);

struct analysis {
    finding_list findings;
    struct claim_results claims;
    published_matches matches;
    bool is_strict; /* what is skipped or open counts as a failure */
};

/* Adds the verdicts. Goes on after an expression that fails, and returns the first such error. */
bool analysis_judge(struct analysis *analysis, const struct analysis_spec *spec,
                    struct error *error);
/* Whether a case, or a claim with this verdict in one of its groups, sets exit status 1. */
bool analysis_case_fails(const struct analysis *analysis, const struct results *results,
                         const struct row *row);
bool analysis_claim_fails(const struct analysis *analysis, const struct claim_result *claim,
                          enum verdict verdict);
/* Sets the error if only strictness makes the run fail. */
enum exit_status analysis_exit_status(const struct analysis *analysis,
                                      const struct results *results, struct error *error);

/* The positions of the rows that claims and baselines pick from among several. A run must confirm
 * their times with further restarts. Call results_derive first. */
index_list analysis_rows_to_confirm(const struct experiment *experiment, struct results *results,
                                    struct arena *arena);
