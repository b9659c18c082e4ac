#include "plan/lower/calls.h"

#include <string.h>

void calls_move_last(struct job *job, struct arena *arena) {
    if (!LIST_ANY(operation, job->operations, operation->is_beside))
        return;
    __typeof__(job->operations) ordered = {0}, held = {0};
    uint64_t held_streams[MAX_DEVICES] = {0};
    EACH(operation, job->operations) {
        if (!operation->stream || operation->waits) {
            LIST_ADD_ALL(arena, ordered, held);
            held.count = 0;
            memset(held_streams, 0, sizeof held_streams);
        }
        uint64_t *streams = &held_streams[operation->device];
        *streams |= (uint64_t)operation->is_beside << operation->stream;
        if (*streams >> operation->stream & 1)
            LIST_ADD(arena, held, *operation);
        else
            LIST_ADD(arena, ordered, *operation);
    }
    LIST_ADD_ALL(arena, ordered, held);
    job->operations = ordered;
}
