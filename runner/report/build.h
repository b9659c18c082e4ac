/* A run as it is told to people: briefly on the terminal, and in full in its folder. */
#pragma once

#include "analysis/findings/findings.h"
#include "analysis/published/published.h"
#include "render/chart/draw.h"

struct account {
    struct results_folder *folder;
    const char *title;
    string_list descriptions; /* the experiment's, then its variants' */
    finding_list findings;
    struct rulings rulings;
    bool *is_expected; /* for each row: a claim expects its failure */
    encounter_list encounters;
    struct gallery gallery;
};

void account_print(const struct account *account, FILE *stream);
/* report.html, report.md and table.tex. */
bool account_write(const struct account *account, struct error *error);
