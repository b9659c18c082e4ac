#include "backend/api/counter_session.h"

#include <math.h>

void counter_session_give_up(const struct counter_session *counting, const char *absence) {
    EACH(counter, counting->counters)
        if (isnan((*counter)->reading) && !(*counter)->absence)
            (*counter)->absence = absence;
}
