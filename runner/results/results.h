/* A run's cases and measurements in memory: what its journal says, and what follows from that. */
#pragma once

#include "base/hash.h"
#include "experiment/options.h"
#include "job/case.h"
#include "job/measurement.h"
#include "stats/stats.h"

enum { RESULTS_FORMAT_VERSION = 1 };

/* What a restart is for. A sweep's cases start at the second stage, and a search's at the first. */
enum stage {
    STAGE_SCREENING,    /* to choose finalists */
    STAGE_MEASURING,    /* in full */
    STAGE_CONFIRMATION, /* again, after the case was selected from among many */
    STAGE_COUNT,
};

extern const char *const stage_names[STAGE_COUNT];

/* A case's samples from one process. */
struct restart {
    unsigned number; /* from 1 */
    uint16_t warnings;
    uint8_t stage;
    bool is_counted; /* in its row's `time`; set by results_derive */
    number_list times_us;
    double median_us, compile_ms, pipeline_ms, upload_ms, download_ms, calls;
    float clock_mhz, temperature_c; /* of a GPU, or NaN */
};

/* A step of a case, over its restarts. */
struct step_result {
    const char *name;
    enum operation_kind kind;
    unsigned count;       /* of its operations in one sample */
    number_list times_us; /* one for each restart */
    struct estimate time;
};

/* The rates that a case's device reached at best, with as many threads and in its precision.
 * NaN where unknown. */
struct ceiling {
    double gb_per_s, gflop_per_s;
    double copy_gb_per_s;
    unsigned measurement_count;
};

struct row {
    struct case_summary summary;
    enum status status;
    const char *reason;
    enum timer timer; /* TIMER_AUTO until it is measured */
    LIST(struct restart) restarts;
    LIST(struct step_result) steps; /* empty for a plain kernel */
    double metrics[METRIC_COUNT];
    const double *readings[STAGE_COUNT]; /* one for each of `observed`, or NULL if not taken then */
    bool is_postponed; /* left for `resume`, after a problem of the machine; not in the journal */
    bool is_sanitized; /* with no finding; a note names any tool that could not check it */
    bool is_finalist;  /* of a search */
    bool is_selected;  /* chosen from among many, so it is measured again */
    double node_ratio; /* if merged nodes disagree, the slowest divided by the fastest; else 0 */

    /* Set by results_derive. Times are in microseconds, and NaN unless the status has times. */
    struct estimate time, confirmed_time;
    double min_us;
    /* The time that ranks the row. A confirmation changes it only by showing that a search's winner
     * is slower than another finalist. */
    double rank_us;
    /* What a search minimizes: at `time`, at the screening, and at `rank_us`. NaN without a value.
     */
    double cost, screening_cost, rank_cost;
    unsigned restart_count, confirmation_count, sample_count;
    uint64_t comparison_group;     /* a hash of the problem, backend, device, `cache` and `timer` */
    const struct ceiling *ceiling; /* never NULL; the same for rows that share one */
    bool is_best, is_winner;
    unsigned warnings;

    /* Set by baseline_apply. `baseline` is NULL for a case without one. */
    const struct row *baseline;
    struct estimate baseline_time;
};

/* What a run's results keep of a search. */
struct search_summary {
    const char *strategy;         /* NULL in a sweep */
    double cases;                 /* the size of all spaces; 0 if cases are too rare to estimate */
    bool is_exact;                /* false if `cases` is an estimate */
    bool mixes_problems;          /* it had too many problems to search each by itself */
    double spent_s;               /* summed over the run and its resumptions */
    const char *objective;        /* the text of `minimize`, or NULL */
    const struct expr *minimized; /* that text, bound by objective_bind */
    bool reads_counters;          /* so they are read in every stage */
};

/* Such as "A local search". */
NEVER_NULL const char *search_name(struct arena *arena, const struct search_summary *search);
/* Such as "4281 cases" or "about 5.1e+10 cases". */
NEVER_NULL const char *search_size_text(struct arena *arena, const struct search_summary *search);

/* A zeroed one is empty. */
struct results {
    struct arena arena;
    parameter_columns parameters;
    double precision; /* asked for, as a fraction, or 0 */
    struct search_summary search;
    bool has_baseline;
    bool is_of_many_runs; /* see analysis/dataset/combine.h */
    string_list observed;
    string_list notes;               /* about the whole run, such as why a counter is empty */
    LIST(struct ceiling *) ceilings; /* each an array, with one for each kind of arithmetic */
    struct hash_index ceiling_index;
    LIST(struct row) rows;
    struct hash_index row_index;
    string_list words; /* the strings that the rows point to */
    struct hash_index word_index;
};

/* Only the journal calls these, so it records every change. They copy what they are given, except a
 * case's coordinates, which must be in the results' arena. */
void results_define(struct results *results, parameter_columns parameters, string_list observed,
                    double precision);
bool results_add_case(struct results *results, const struct case_summary *summary); /* if new */
void results_add_measurement(struct results *results, struct row *row, unsigned restart,
                             const struct measurement *measurement);

/* Adds ceilings for all rows on this row's device. There is a rate for each enum ceiling_kind.
 * That of the tensor cores is for this row's type. */
void results_add_ceilings(struct results *results, const struct row *row, const double *rates);
/* Removes the cases that are not measured yet. The others keep their order. */
void results_withdraw_pending(struct results *results);
void results_add_note(struct results *results, const char *note); /* if new */

/* The row's ceiling, or NULL if none has been measured. */
const struct ceiling *results_ceiling(const struct results *results, const struct row *row);
struct row *results_find(const struct results *results, uint64_t id); /* or NULL */
/* The row's value of a parameter; VALUE_NONE if there is no such parameter. */
struct value results_parameter(const struct results *results, const struct row *row,
                               const char *name);

/* A hash of the row's backend, its device and the parameter `name`, continued from `before`. */
uint64_t results_group(const struct results *results, const struct row *row, uint64_t before,
                       const char *name);

/* The stage of the row's next restart, and how many restarts it has had in that stage. */
enum stage row_stage(const struct row *row);
unsigned row_restarts_in_stage(const struct row *row);
bool row_has_device(const struct row *row); /* not so if its backend is missing */
/* Whether the row has at most a search's screening time. */
bool row_is_screened(const struct row *row);
/* Whether some restart was timed on unseen inputs. */
bool row_remembers_inputs(const struct row *row);
/* The row's latest readings up to that stage, or NULL. */
const double *row_readings(const struct row *row, enum stage last);
bool row_awaits_readings(const struct results *results, const struct row *row);
/* Orders derived rows by time, fastest first; but a search's finalists come before its other
 * cases, and stay in the order that chose the winner. */
int rows_rank(const struct row *a, const struct row *b);
/* The same, but by what the search minimizes, and only then by time. */
int rows_rank_by_cost(const struct row *a, const struct row *b);
/* Whether a derived row can be the best. */
bool row_competes(const struct row *row);
void results_release(struct results *results);

struct case_name {
    char text[CASE_ID_DIGITS + sizeof "-65535"];
};

struct case_name case_name(uint64_t id);
/* The name for a row's files: the case's name, with "-1", "-2" and so on for later devices. */
struct case_name row_name(uint64_t id);
