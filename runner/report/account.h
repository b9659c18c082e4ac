/* A run as it is told to people: briefly on the terminal, and in full in its folder. */
#pragma once

#include "report/folder.h"
#include "report/published/published.h"

struct account {
    struct results_folder *folder;
    const char *title;
    string_list descriptions; /* the experiment's, then its variants' */
    struct findings findings;
    bool *is_expected; /* for each row: a claim expects its failure */
    encounter_list encounters;
    chart_list charts;
    string_list excuses; /* for figures that are missing */
};

void account_print(const struct account *account, FILE *stream);
/* report.html, report.md and table.tex. */
bool account_write(const struct account *account, struct error *error);

/* The charts that were drawn, in the subfolder figures/. */
void document_add_charts(struct document *document, chart_list charts);
