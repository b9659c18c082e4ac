/* Runs a plan: repeat (schedule, compile, reference, measure, journal). It owns the deadlines and
 * every output file, and neither loads a driver nor runs the user's code. */
#pragma once

#include "plan/plan.h"
#include "results/journal.h"
#include "results/run_json.h"
#include "search/search.h"
#include "supervisor/compile_pool.h"
#include "supervisor/device_lock.h"
#include "supervisor/devices.h"
#include "supervisor/profile.h"
#include "supervisor/progress.h"
#include "supervisor/schedule.h"

/* How a compile, a setup or a reference turned out. Each is done once, whatever needs it. */
struct prerequisite {
    enum status status; /* pending until it is done */
    const char *reason, *log;
    double compile_ms, run_ms;
    double not_finite; /* how many of a reference's values are NaN or infinite */
    enum need need;
};

/* A file that workers read in place, because it is large or has an absolute path. */
struct watched_file {
    const char *path;
    uint64_t stamp;
};

/* Fill in the members before `batch_devices`; the rest start zeroed. */
struct supervisor {
    struct plan *plan;
    struct discovery *discovery;
    struct journal *journal;      /* whose rows are the plan's cases, in order */
    struct run_json *run_json;    /* gets the compilers and files that are used */
    const char *folder, *scratch; /* the results folder, which has logs/ */
    size_t jobs;                  /* the most compilers at once */
    double idle_wait_s;           /* how much of --wait-idle is left */
    struct search *search;        /* NULL in a sweep */

    struct device_set batch_devices; /* of the current batch */
    struct job_folders batch_folders;
    struct progress progress;
    struct arena arena;
    LIST(struct prerequisite) prerequisites;
    struct hash_index prerequisite_index;
    struct interpreters interpreters;
    child_list exiting; /* dismissed, and to be waited for before anything is timed */
    struct child
        *worker; /* opened ahead of the batch that it will measure, or kept from the last */
    const struct device_info *worker_device; /* NULL unless the worker may be kept */
    bool worker_is_used, must_change_worker;
    struct compile_pool compile_pool;
    struct profile profile;
    struct child *prestarted[BACKEND_COUNT]; /* idle, with their drivers started */
    int64_t next_start_ns[BACKEND_COUNT];
    bool has_filled_cache, has_checked_compilers;
    LIST(struct watched_file) watched_files;
    struct hash_index watched_paths;
    struct device_lock device_lock;
    int64_t spending_since_ns;        /* when the search's clock started; waits stop it */
    double screening_left_s;          /* from then; infinite unless this batch may be cut short */
    double spacing_s;                 /* after this batch; a search's `time` may shorten it */
    struct hash_index prepared;       /* rows whose compiles and references are done */
    struct hash_index granted;        /* the extra inputs that workers have asked for */
    uint64_t sources_seed;            /* a hash of the run's files; 0 until it is needed */
    double sources_bytes;             /* their size */
    struct hash_index earlier_timers; /* the timers that a resumed run has already used */
    const char *postponement;         /* why a case was first postponed, or NULL */
    double free_bytes;                /* of the host, before the first worker took any */
};

/* Measures until the schedule is empty or a signal arrives. Call it again after selecting cases.
 * Fails if a problem of the machine, such as a full disk, leaves cases pending. */
bool supervisor_run(struct supervisor *supervisor, struct error *error);
/* Whether a search has no time left for the rest of the batch. */
bool supervisor_is_out_of_time(const struct supervisor *supervisor);
/* Waits for the workers to exit and unlocks the devices, so that another supervisor can run. */
void supervisor_pause(struct supervisor *supervisor);
void supervisor_release(struct supervisor *supervisor);

/* Journals what a search has decided, and releases the step. With a `run_json`, inputs/ first gets
 * the files that only the new cases use, so that no case in the journal lacks one. */
bool search_step_record(struct search_step *step, const struct plan *plan, struct journal *journal,
                        struct run_json *run_json, const char *folder, struct error *error);
