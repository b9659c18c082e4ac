/* journal.jsonl: a line of JSON for each thing that a run learns, appended at once.
 *
 * Writing a line and reading it back change `struct results` through the same code, so what a run
 * reports is what any later reader of its folder finds. */
#pragma once

#include "results/results.h"

#define JOURNAL_NAME "journal.jsonl"

struct journal {
    FILE *stream;
    const char *path;
    struct results *results;
    struct hash_index note_subjects;
    bool is_taken; /* another process holds the lock */
};

/* Opens or creates the file as its only writer. What it holds fills the empty `results`, and a torn
 * last line is cut off. Release the journal even if this fails. */
bool journal_init(struct journal *journal, const char *path, struct results *results,
                  struct error *error);
/* Locks the file against other writers without reading it, until journal_release. */
bool journal_lock(struct journal *journal, const char *path, struct error *error);
/* Empties the file and the results. */
bool journal_clear(struct journal *journal, struct error *error);
void journal_release(struct journal *journal);

/* The plan comes first, then its cases. Both wait in a buffer until journal_flush. */
bool journal_add_plan(struct journal *journal, parameter_columns parameters, string_list observed,
                      double precision, struct error *error);
bool journal_add_case(struct journal *journal, const struct case_summary *summary,
                      struct error *error);
bool journal_flush(struct journal *journal, struct error *error);

bool journal_add_measurement(struct journal *journal, uint64_t id, unsigned restart,
                             const struct measurement *measurement, struct error *error);
/* The readings and notes of an observing job, and of the ceilings of the case's device. */
bool journal_add_observation(struct journal *journal, uint64_t id,
                             const struct measurement *measurement, struct error *error);
bool journal_add_ceilings(struct journal *journal, uint64_t id,
                          const struct measurement *measurement, struct error *error);
/* The sanitizers found nothing in the case. The notes tell of those that could not check it. */
bool journal_add_sanitized(struct journal *journal, uint64_t id, string_list notes,
                           struct error *error);
/* The case's measurements from here on are confirmations. */
bool journal_add_selection(struct journal *journal, uint64_t id, struct error *error);

/* A search's record comes between the plan and its cases. These three wait for journal_flush. */
bool journal_add_search(struct journal *journal, struct search_summary search, struct error *error);
bool journal_add_finalist(struct journal *journal, uint64_t id, struct error *error);
bool journal_add_note(struct journal *journal, const char *note, struct error *error);
/* Adds the note unless the run has it, or this process has added one on the same `subject`. */
bool journal_add_note_once(struct journal *journal, uint64_t subject, const char *note,
                           struct error *error);
/* The search has no time for its cases that are still pending, so they are no longer cases. */
bool journal_add_withdrawal(struct journal *journal, struct error *error);
/* Adds to the time that the search has taken. */
bool journal_add_spent(struct journal *journal, double spent_s, struct error *error);

/* Fills the empty `results`, and derives them. A torn last line is dropped. */
bool journal_read(const char *path, struct results *results, struct error *error);

/* For merging shards. */
bool journal_lacks_measurements(const char *path); /* false if it cannot be read */
/* `ratio` is the slowest node's time divided by the fastest's. */
bool journal_add_disagreement(struct journal *journal, uint64_t id, double ratio,
                              struct error *error);
/* Says whether to copy a record about the row `*id`, and sets the id that the copy gets. */
typedef bool record_filter(void *context, uint64_t *id, bool is_failure);
/* Copies records from the journal at `path`, except those that list its cases. */
bool journal_copy(struct journal *journal, const char *path, record_filter *keeps, void *context,
                  struct error *error);
