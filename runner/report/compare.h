/* Shows a comparison of two runs: as CSV, as pages with a figure, and on the terminal. */
#pragma once

#include "analysis/compare/comparison.h"
#include "report/suite.h"

void comparison_print_csv(const struct comparison *comparison, FILE *stream);
/* Writes compare.html, compare.md, compare.csv and figures/ into `folder`. Adds what to tell the
 * user about them to `notes`, and gives the page to the suite's last member. */
bool comparison_write(const struct comparison *comparison, const char *folder, string_list *notes,
                      struct suite *suite, struct error *error);
void comparison_print(const struct comparison *comparison, string_list notes, FILE *stream);
