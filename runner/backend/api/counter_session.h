/* Reading counters around a job's launches, of which that may take several. */
#pragma once

#include <math.h>

#include "job/counters.h"
#include "job/measurement.h"

struct counter {
    const char *name;
    double reading;      /* NaN until it is read */
    const char *absence; /* why it cannot be */
};

struct counter_session {
    struct arena *arena;
    LIST(struct counter *) counters;
    bool is_sequence; /* of operations, not one kernel */
    /* A pass is these in turn, with counters running for `launch` alone, which also waits. */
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
