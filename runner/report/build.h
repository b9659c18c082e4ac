/* A run as it is told to people: briefly on the terminal, and in full in its folder. */
#pragma once

#include "analysis/findings/findings.h"
#include "analysis/published/published.h"
#include "render/chart/draw.h"

struct report {
    struct results_folder *folder;
    const char *title;
    string_list descriptions; /* the experiment's, then its variants' */
    finding_list findings;
    struct claim_results claims;
    bool *is_expected; /* for each row: a claim expects its failure */
    published_matches matches;
    struct figure_set figures;
};

void report_print(const struct report *report, FILE *stream);
/* report.html, report.md and table.tex. */
bool report_write_pages(const struct report *report, struct error *error);
