/* A device's ceilings are measured once, just before the first case that has a use for them. */
#include <math.h>

#include "supervisor/stages.h"
#include "worker/ceiling.h"

bool ceilings_are_due(const struct results *results, const struct row *row) {
    const double *work = row->summary.work;
    return (work[WORK_BYTES] > 0 || work[WORK_FLOPS] > 0) && row->summary.share == SHARE_OWN &&
           !results_ceiling(results, row);
}

bool ceilings_measure(struct supervisor *supervisor, const struct row *row,
                      const struct device_info *device, struct error *error) {
    struct arena *arena = &supervisor->arena;
    struct program program = ceiling_program(arena, device);
    const struct outcome *compiled = outcome_find(supervisor, program_key(&program));
    struct measurement found = measurement_new(compiled->status, compiled->reason);
    if (found.status == STATUS_OK) {
        struct request request = supervisor_request(supervisor, REQUEST_CEILINGS);
        struct value threads = results_setting(supervisor->journal->results, row, "threads");
        request.threads = threads.kind == VALUE_INTEGER ? (size_t)threads.integer : 1;
        if (!supervisor_ask(supervisor, supervisor->worker, &request))
            return true;
        found = supervisor->worker->reply.measurement;
    }
    if (found.status == STATUS_PENDING && found.reason)
        return error_set(error, "cannot measure the ceilings: %s", found.reason);
    if (found.status != STATUS_OK)
        LIST_ADD(arena, found.notes,
                 arena_format(arena, "On %s, the ceilings are unknown: %s.",
                              backends[device->backend].name, found.reason));
    return journal_add_ceilings(supervisor->journal, row->summary.id, &found, error);
}
