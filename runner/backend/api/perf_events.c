#include "backend/api/perf_events.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "stats/stats.h"

enum { PASSES = 3 };                    /* of which the median is taken */
static const double MIN_COUNTED = 0.99; /* of the time that the threads ran */

struct event {
    enum counter_id counter_id;
    uint32_t type;
    uint64_t config;
    bool happens_in_kernel; /* the others count the user's code alone, which needs less privilege */
};

static const struct event events[] = {
    {COUNTER_CYCLES, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES},
    {COUNTER_INSTRUCTIONS, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS},
    {COUNTER_CACHE_MISSES, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CACHE_MISSES},
    {COUNTER_BRANCH_MISSES, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_BRANCH_MISSES},
    {COUNTER_PAGE_FAULTS, PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS},
    {COUNTER_CONTEXT_SWITCHES, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES,
     .happens_in_kernel = true},
};

static bool find_event(const char *name, struct event *event) {
    *event = (struct event){counter_named(name), .type = PERF_TYPE_RAW};
    if (event->counter_id == COUNTER_CPU_EVENT) {
        event->config = strtoull(name + 1, NULL, 16);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (events[i].counter_id == event->counter_id) {
            *event = events[i];
            return true;
        }
    return false;
}

static const char *explain(struct arena *arena, int number) {
    if (number == EACCES || number == EPERM)
        return "this user may not read the CPU's counters; see kernel.perf_event_paranoid";
    if (number == ENOENT || number == ENODEV || number == EOPNOTSUPP || number == ENOSYS)
        return "the system offers no such counter, as is usual in a virtual machine";
    return arena_format(arena, "perf_event_open said: %s", strerror(number));
}

/* One for each thread, which those that it starts inherit. Pinned, so that a counter that would
 * have to take turns with others gives nothing rather than a part. Returns errno, or 0. */
static int open_all(struct arena *arena, const struct event *event, index_list *descriptors) {
    struct perf_event_attr attributes = {.type = event->type,
                                         .size = sizeof attributes,
                                         .config = event->config,
                                         .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                        PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .disabled = 1,
                                         .inherit = 1,
                                         .pinned = 1,
                                         .exclude_kernel = !event->happens_in_kernel,
                                         .exclude_hv = 1};
    string_list threads = folder_list(arena, "/proc/self/task");
    EACH(thread, threads) {
        long descriptor = syscall(SYS_perf_event_open, &attributes,
                                  (pid_t)strtol(*thread, NULL, 10), -1, -1, PERF_FLAG_FD_CLOEXEC);
        if (descriptor >= 0)
            LIST_ADD(arena, *descriptors, (size_t)descriptor);
        else if (errno != ESRCH) /* a thread may have ended since */
            return errno;
    }
    return descriptors->count ? 0 : ESRCH;
}

/* NaN if a thread ran uncounted, as it does on a processor's other kind of core. */
static double total_of(index_list descriptors) {
    double total = 0, enabled_ns = 0, running_ns = 0;
    EACH(descriptor, descriptors) {
        struct {
            uint64_t count, enabled_ns, running_ns;
        } reading;
        if (read((int)*descriptor, &reading, sizeof reading) != sizeof reading)
            return NAN;
        total += (double)reading.count;
        enabled_ns += (double)reading.enabled_ns;
        running_ns += (double)reading.running_ns;
    }
    return running_ns < MIN_COUNTED * enabled_ns ? NAN : total;
}

static bool count_pass(const struct counter_session *session, index_list descriptors, double *count,
                       struct failure *failure) {
    if (!session->reset(session->job, failure))
        return false;
    double before = total_of(descriptors);
    prctl(PR_TASK_PERF_EVENTS_ENABLE);
    bool ok = session->launch(session->job, failure);
    prctl(PR_TASK_PERF_EVENTS_DISABLE);
    *count = total_of(descriptors) - before;
    return ok && session->check(session->job, failure);
}

static bool count_one(const struct counter_session *session, struct counter *counter,
                      const struct event *event, struct failure *failure) {
    index_list descriptors = {0};
    double counts[PASSES], sum = 0;
    int refusal = open_all(session->arena, event, &descriptors);
    bool ok = true;
    for (int pass = 0; ok && !refusal && pass < PASSES; pass++)
        if ((ok = count_pass(session, descriptors, &counts[pass], failure)))
            sum += counts[pass];
    EACH(descriptor, descriptors)
        close((int)*descriptor);
    /* No launch is without these two, but a hypervisor may offer counters that never move. */
    if (!refusal && sum == 0 &&
        (event->counter_id == COUNTER_CYCLES || event->counter_id == COUNTER_INSTRUCTIONS))
        refusal = ENOENT;
    if (refusal)
        counter->absence = explain(session->arena, refusal);
    else if (isnan(sum))
        counter->absence = "another program holds the CPU's counters, or some cores lack them";
    else if (ok)
        counter->reading = stats_median(counts, PASSES);
    return ok;
}

bool perf_count(struct device *device, const struct counter_session *session,
                struct failure *failure) {
    if (device->info->traits.has_own_cores) {
        counter_session_give_up(session, "this backend cannot reach a GPU's counters");
        return true;
    }
    EACH(counter, session->counters) {
        struct event event;
        if (find_event((*counter)->name, &event) && !count_one(session, *counter, &event, failure))
            return false;
    }
    counter_session_give_up(session, "only on CUDA");
    return true;
}

const char *perf_obstacle(struct arena *arena) {
    index_list descriptors = {0};
    int problem = open_all(
        arena, &(struct event){.type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS},
        &descriptors);
    EACH(descriptor, descriptors)
        close((int)*descriptor);
    return problem ? explain(arena, problem) : NULL;
}
