#include "supervisor/prerequisites.h"

#include "backend/api/builtin_programs.h"
#include "backend/registry.h"
#include "base/units.h"
#include "results/columns.h"

static const double WORKER_BYTES = 32 << 20; /* before it has a buffer */

/* A worker keeps each buffer's initial values for two inputs, to restore and check it by, and maps
 * expected values. A GPU's buffers come back to the host only if it has no room to check them. */
bool host_memory_fits(const struct device_info *device, const struct job *job, double free_bytes,
                      struct failure *failure) {
    double all = 0, initial = 0, on_host = 0, expected = 0;
    EACH(buffer, job->buffers) {
        double bytes = (double)buffer_bytes(buffer);
        all += bytes;
        initial += init_is_drawn(buffer->init.kind)                              ? 2 * bytes
                   : buffer->role == ROLE_OUT && buffer->check == CHECK_EXPECTED ? 0
                                                                                 : bytes;
        on_host += placement_is_on_host(buffer->placement) ? bytes : 0;
        expected += buffer->check == CHECK_EXPECTED ? bytes : 0;
    }
    if (!device->traits.has_own_memory || device->traits.is_integrated ||
        all > (double)device->limits[LIMIT_MEMORY_BYTES] / 4)
        on_host = all;
    double needed = initial + on_host + expected + WORKER_BYTES;
    return needed <= free_bytes ||
           failure_set(failure, STATUS_INVALID,
                       "%s of buffers need %s of host memory with their copies, and %s is free",
                       units_bytes(all).text, units_bytes(needed).text,
                       units_bytes(free_bytes).text);
}

struct prerequisite *prerequisite_find(struct supervisor *supervisor, uint64_t key) {
    key = hash_number(key, supervisor->batch_devices.position);
    size_t position =
        hash_index_add(&supervisor->prerequisite_index, key, supervisor->prerequisites.count);
    if (position == supervisor->prerequisites.count)
        LIST_ADD(NULL, supervisor->prerequisites, (struct prerequisite){.status = STATUS_PENDING});
    return &supervisor->prerequisites.items[position];
}

struct prerequisite prerequisite_of_reply(struct arena *arena, const struct child *child) {
    const struct measurement *measurement = &child->reply.measurement;
    if (status_has_times(measurement->status))
        return (struct prerequisite){
            STATUS_OK, .compile_ms = measurement->metrics[METRIC_COMPILE_MS],
            .not_finite = measurement->readings.count ? measurement->readings.items[0] : 0};
    return (struct prerequisite){
        measurement->status, arena_string(arena, measurement->reason ? measurement->reason : ""),
        arena_string(arena, text_string(&child->output)), .need = measurement->need};
}

size_t case_other_value_count(const struct supervisor *supervisor, size_t row) {
    bool is_new =
        supervisor->journal && !supervisor->journal->results->rows.items[row].restarts.count;
    const struct planned_case *planned = &supervisor->plan->cases.items[row];
    return is_new && planned->values ? planned->target->other_value_count : 0;
}

static struct prerequisite admission(const struct supervisor *supervisor, enum backend_id backend,
                                     const struct job *job, struct arena *arena) {
    struct failure failure;
    if (!job || !job->device)
        return (struct prerequisite){
            STATUS_SKIPPED,
            .reason = arena_format(arena, "no %s device: %s", backends[backend]->name,
                                   supervisor->discovery->unavailable_reasons[backend])};
    if (!device_admits(job->device, job, &failure) ||
        (supervisor->free_bytes &&
         !host_memory_fits(job->device, job, supervisor->free_bytes, &failure)))
        return (struct prerequisite){failure.status, .reason = arena_string(arena, failure.reason)};
    return (struct prerequisite){.status = STATUS_OK};
}

static bool is_blocker(struct prerequisite result, const char *owner, struct arena *arena,
                       struct prerequisite *blocker) {
    *blocker = result;
    if (result.reason && owner)
        blocker->reason = arena_format(arena, "%s: %s", owner, result.reason);
    return result.status != STATUS_OK;
}

bool case_is_ready(struct supervisor *supervisor, size_t row, const struct case_jobs *jobs,
                   enum case_stage stage, struct arena *arena, struct prerequisite *blocker) {
    const struct target *target = supervisor->plan->cases.items[row].target;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (target_has(target, scope) &&
            is_blocker(admission(supervisor, target->tasks[scope].backend, jobs->of[scope], arena),
                       scope_keys[scope], arena, blocker))
            return false;
    for (enum scope scope = 0; scope < SCOPE_COUNT && stage >= CASE_STAGE_SETUP; scope++)
        if (jobs->of[scope])
            EACH(program, jobs->of[scope]->programs)
                if (is_blocker(*prerequisite_find(supervisor, program->key), scope_keys[scope],
                               arena, blocker))
                    return false;
    for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT && (int)scope < (int)stage; scope++)
        if (jobs->of[scope] && is_blocker(*prerequisite_find(supervisor, job_key(jobs->of[scope])),
                                          scope_keys[scope], arena, blocker))
            return false;
    const struct device_info *device = jobs->of[SCOPE_CASE]->device;
    if (stage < CASE_STAGE_MEASURE || compile_pool_has_builtins(&supervisor->compile_pool) ||
        !backends[device->backend]->builtin_kernels)
        return true;
    struct program builtin = builtin_kernels_program(arena, backends[device->backend], device);
    return !is_blocker(*prerequisite_find(supervisor, program_key(&builtin)),
                       "ksweep's own kernels", arena, blocker);
}

static bool beats(const struct row *row, const struct ceiling *ceiling) {
    return LIST_ANY(each, row->restarts,
                    column_value(COLUMN_GB_PER_S, row, each->median_us) > ceiling->gb_per_s ||
                        column_value(COLUMN_GFLOP_PER_S, row, each->median_us) >
                            ceiling->gflop_per_s);
}

/* Ceilings are measured before the first case that needs them. If a case beats them, they may have
 * been disturbed, and are measured once more. */
bool ceilings_are_due(const struct results *results, const struct row *row) {
    enum { MAX_MEASUREMENTS = 2 };
    const double *work = row->summary.work;
    const struct ceiling *ceiling = results_ceiling(results, row);
    if (!(work[WORK_BYTES] > 0 || work[WORK_FLOPS] > 0) || row->summary.is_split ||
        row->summary.shard_role != SHARD_ROLE_OWN)
        return false;
    return !ceiling || (ceiling->measurement_count < MAX_MEASUREMENTS && beats(row, ceiling));
}
