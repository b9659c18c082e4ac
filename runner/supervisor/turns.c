/* Sharing devices. Runs take turns restart by restart, so a short one need not sit out a long one.
 */
#include "base/clock.h"
#include "base/units.h"
#include "supervisor/signals.h"
#include "supervisor/stages.h"

/* Seldom, since looking may use a core that somebody is timing. */
static const double POLL_INTERVAL_S = 0.1;

/* Compilers and references disturb whoever is timing the cores, but not each other. */
static void add_preparations(const struct plan *plan, const struct batch *batch,
                             struct arena *arena, lock_request_list *requests) {
    EACH(row, batch->rows)
        for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++) {
            const struct target *target = plan->cases.items[*row].target;
            struct device_set set = plan_device_set(plan, plan->cases.items[*row].device_set);
            const struct device_info *device =
                target_has(target, scope) ? set.devices[target->tasks[scope].backend] : NULL;
            if (device && device->is_gpu)
                lock_requests_add_device(arena, requests, device);
        }
    lock_requests_add_shared_cores(arena, requests);
}

static void wait_for_lock(struct supervisor *supervisor) {
    struct device_lock *device_lock = &supervisor->device_lock;
    struct lock_holder holder;
    while (!signal_caught() && !lock_try(&device_lock->lock, device_lock->held, &holder)) {
        if (!device_lock->has_waited || holder.process != device_lock->awaited)
            progress_note(&supervisor->progress, "Waiting for %s, who is using %s",
                          lock_holder_name(&supervisor->arena, holder), holder.device);
        supervisor_dismiss_probes(supervisor); /* so that no driver of ours is near their device */
        supervisor_reap(supervisor);
        device_lock->has_waited = true;
        device_lock->awaited = holder.process;
        children_poll(NULL, 0, POLL_INTERVAL_S);
    }
}

void device_lock_take(struct supervisor *supervisor, const struct batch *batch,
                      const struct device_info *device, bool prepares) {
    struct device_lock *device_lock = &supervisor->device_lock;
    struct error error;
    lock_request_list requests = {0};
    if (!device || device_lock->is_lockless)
        return;
    lock_requests_add_device(&supervisor->arena, &requests, device);
    device_lock->timed_count = requests.count;
    if (prepares)
        add_preparations(supervisor->plan, batch, &supervisor->arena, &requests);
    if (lock_can_keep(&device_lock->lock, device_lock->held, requests))
        return;
    supervisor_reap(supervisor);
    lock_close(&device_lock->lock);
    device_lock->held = requests;
    device_lock->is_lockless = !lock_open(&device_lock->lock, &error);
    if (device_lock->is_lockless)
        progress_note(
            &supervisor->progress,
            "Warning: %s, so this run will not take turns with others. KSWEEP_LOCKS names "
            "another folder.",
            error.message);
    else
        wait_for_lock(supervisor);
}

void device_lock_end_preparations(struct supervisor *supervisor) {
    struct device_lock *device_lock = &supervisor->device_lock;
    lock_keep_first(&device_lock->lock, &device_lock->held, device_lock->timed_count);
}

static bool is_busy(struct supervisor *supervisor, struct child *watcher,
                    const struct device_info *device) {
    struct request request = supervisor_request(supervisor, REQUEST_WATCH);
    request.device = *device;
    return supervisor_ask(supervisor, watcher, &request) && !watcher->is_spent &&
           (watcher->reply.measurement.warnings & WARNING_BIT(WARNING_BUSY_DEVICE));
}

bool device_wait_for_idle(struct supervisor *supervisor, const struct device_info *device,
                          struct error *error) {
    if (!device || supervisor->idle_wait_s <= 0 || signal_caught())
        return true;
    supervisor_dismiss_probes(supervisor);
    supervisor_reap(supervisor);
    struct child *watcher = supervisor_spawn(supervisor, device->backend, true, error);
    if (watcher && is_busy(supervisor, watcher, device)) {
        int64_t end = clock_ns_after(supervisor->idle_wait_s);
        progress_note(&supervisor->progress, "Another program is using %s; waiting up to %s",
                      device->name, units_duration(supervisor->idle_wait_s).text);
        while (clock_ns() < end && is_busy(supervisor, watcher, device))
            children_poll(NULL, 0, POLL_INTERVAL_S);
        supervisor->idle_wait_s = -clock_ms_since(end) / 1e3;
        if (supervisor->idle_wait_s <= 0)
            progress_note(&supervisor->progress, "It is still busy; measuring all the same");
    }
    child_free(watcher);
    return watcher != NULL;
}
