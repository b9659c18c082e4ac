/* A device's ceilings are measured just before the first case that has a use for them. If a case
 * beats them, they may have been disturbed, and are measured once more before its next restart. */
#include <math.h>

#include "results/columns.h"
#include "supervisor/stages.h"
#include "worker/measure/ceilings.h"

enum { MAX_MEASUREMENTS = 2 };

static bool beats(const struct row *row, const struct ceiling *ceiling) {
    EACH(restart, row->restarts)
        if (column_value(COLUMN_GB_PER_S, row, restart->median_us) > ceiling->gb_per_s ||
            column_value(COLUMN_GFLOP_PER_S, row, restart->median_us) > ceiling->gflop_per_s)
            return true;
    return false;
}

bool ceilings_are_due(const struct results *results, const struct row *row) {
    const double *work = row->summary.work;
    const struct ceiling *ceiling = results_ceiling(results, row);
    if (!(work[WORK_BYTES] > 0 || work[WORK_FLOPS] > 0) ||
        row->summary.shard_role != SHARD_ROLE_OWN)
        return false;
    return !ceiling || (ceiling->measurement_count < MAX_MEASUREMENTS && beats(row, ceiling));
}

bool ceilings_measure(struct supervisor *supervisor, const struct row *row,
                      const struct device_info *device, struct error *error) {
    struct arena *arena = &supervisor->arena;
    struct program program = ceiling_program(arena, device);
    const struct prerequisite *compiled = prerequisite_find(supervisor, program_key(&program));
    if (!compiled) /* they fell due after this batch was compiled */
        return true;
    struct measurement found = measurement_new(compiled->status, compiled->reason);
    if (found.status == STATUS_OK) {
        struct request request = supervisor_request(supervisor, REQUEST_CEILINGS);
        struct value threads = results_parameter(supervisor->journal->results, row, "threads");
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
