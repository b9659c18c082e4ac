/* Runs a plan: repeat (schedule, compile, reference, measure, journal). It owns the deadlines and
 * every output file, and neither loads a driver nor runs the user's code. */
#pragma once

#include "plan/plan.h"
#include "results/journal.h"
#include "results/run_json.h"
#include "search/search.h"
#include "supervisor/device_lock.h"
#include "supervisor/devices.h"
#include "supervisor/progress.h"
#include "supervisor/schedule.h"

/* How a compile, a setup or a reference turned out. Each is done once, whatever needs it. */
struct prerequisite {
    enum status status; /* pending until it is done */
    const char *reason, *log;
    double compile_ms, run_ms;
    double not_finite; /* how many of a reference's values are */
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
    struct run_json *run_json;    /* which learns the compilers */
    const char *folder, *scratch; /* the results folder, which has logs/ */
    size_t jobs;                  /* the most compilers at once */
    double idle_wait_s;           /* that is left for waiting until other programs leave a device */
    struct search *search;        /* NULL in a sweep */

    struct device_set batch_devices; /* of the batch in hand */
    struct job_folders batch_folders;
    struct progress progress;
    struct arena arena;
    LIST(struct prerequisite) prerequisites;
    struct hash_index prerequisite_index;
    child_list exiting;   /* dismissed, and to be waited for before anything is timed */
    struct child *worker; /* opened ahead of the batch that it will measure */
    struct child *prestarted[BACKEND_COUNT]; /* idle, with their drivers started */
    int64_t next_start_ns[BACKEND_COUNT];
    bool has_filled_cache, has_checked_compilers;
    LIST(struct watched_file) watched_files;
    struct hash_index watched_paths;
    struct device_lock device_lock;
    int64_t spending_since_ns;        /* of a search; moved on by any wait for a device */
    struct hash_index prepared;       /* the rows whose programs and helpers have been seen to */
    struct hash_index granted;        /* needs, each with its problem or its case */
    uint64_t second_seed;             /* 0 until it is needed */
    struct hash_index earlier_timers; /* of a run that is resumed */
    const char *postponement;         /* why the first case that was postponed was; or NULL */
    double free_bytes;                /* of the host, before the first worker took any */
};

/* Measures until the schedule has nothing left, or a signal arrives. Can be called again after
 * picks. Fails if the machine's trouble leaves cases pending, as when the journal cannot be
 * written. */
bool supervisor_run(struct supervisor *supervisor, struct error *error);
void supervisor_release(struct supervisor *supervisor);
