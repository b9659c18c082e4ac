/* Reads counters around a job's launches. Reading them all may take several launches. */
#pragma once

#include <math.h>

#include "job/counters.h"
#include "job/measurement.h"

struct counter {
    const char *name;
    double reading;      /* NaN until it is read */
    const char *absence; /* why the counter cannot be read */
};

struct counter_session {
    struct arena *arena;
    LIST(struct counter *) counters;
    bool is_sequence; /* the job has several operations, not one kernel */
    /* A pass calls these in order. The counters run only during `launch`, which also waits. */
    bool (*reset)(void *job, struct failure *failure);
    bool (*launch)(void *job, struct failure *failure);
    bool (*check)(void *job, struct failure *failure);
    void *job;
};

/* Gives the reason to each counter that has neither a reading nor a reason yet. */
static inline void counter_session_give_up(const struct counter_session *session,
                                           const char *absence) {
    EACH(counter, session->counters)
        if (isnan((*counter)->reading) && !(*counter)->absence)
            (*counter)->absence = absence;
}
