/* journal.jsonl: a line of JSON for each thing that a run learns, appended at once.
 *
 * Writing a line and reading it back change `struct results` through the same code, so what a run
 * reports is what any later reader of its folder finds. */
#pragma once

#include "results/results.h"

struct journal {
    FILE *stream;
    const char *path;
    struct results *results;
};

/* Starts a new file, which fills the empty `results`. Fails if the file exists. */
bool journal_init(struct journal *journal, const char *path, struct results *results,
                  struct error *error);
void journal_release(struct journal *journal);

/* The plan comes first, then its cases. Both wait in a buffer until journal_flush. */
bool journal_add_plan(struct journal *journal, setting_list settings, double precision,
                      struct error *error);
bool journal_add_case(struct journal *journal, const struct case_summary *summary,
                      struct error *error);
bool journal_flush(struct journal *journal, struct error *error);

bool journal_add_measurement(struct journal *journal, uint64_t id, unsigned restart,
                             const struct measurement *measurement, struct error *error);
/* The case's measurements from here on are confirmations. */
bool journal_add_pick(struct journal *journal, uint64_t id, struct error *error);

/* Fills the empty `results`, and derives them. A torn last line is dropped. */
bool journal_read(const char *path, struct results *results, struct error *error);
