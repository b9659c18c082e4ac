/* Lays out a report: for the terminal, and as report.html, report.md and table.tex. */
#pragma once

#include "report/contents.h"

void report_print_summary(const struct report *report, FILE *stream);
bool report_write_pages(const struct report *report, struct error *error);
