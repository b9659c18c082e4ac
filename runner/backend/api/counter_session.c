#include "backend/api/counter_session.h"

#include <math.h>

void counting_give_up(const struct counting *counting, const char *absence) {
    EACH(counter, counting->counters)
        if (isnan((*counter)->reading) && !(*counter)->absence)
            (*counter)->absence = absence;
}
