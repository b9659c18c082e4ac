/* The short sections of a run's report. Each adds nothing if it has nothing to say. */
#pragma once

#include "analysis/analysis.h"
#include "render/document/document.h"

/* The devices, the count of each status, and what the run left unchecked or untried. */
void overview_add(const struct dataset *data, struct document *document);
/* A line with each device's highest ceilings, or a table of all ceilings. */
void ceilings_add_line(const struct dataset *data, struct document *document);
void ceilings_add_table(const struct dataset *data, struct document *document);
/* The cases without times, by cause: at most `most` causes, the unexpected failures first. */
void failures_add(const struct dataset *data, const bool *is_expected, const char *folder,
                  size_t most, struct document *document);
void warnings_add(const struct dataset *data, struct document *document);
void findings_add(finding_list findings, struct document *document);
void claims_add(const struct claim_results *claims, bool is_brief, struct document *document);
void run_json_add_table(const struct run_json *run, struct document *document);
