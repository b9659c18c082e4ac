#include "backend/cuda/cupti.h"

#include <cupti_activity.h>
#include <pthread.h>
#include <stdlib.h>

#include "backend/api/dynlib.h"
#include "backend/cuda/toolkit.h"
#include "base/text.h"

/* clang-format off */
#define CUPTI_FUNCTIONS(X) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivityEnable) X(cuptiActivityDisable) \
    X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord)
/* clang-format on */

/* The other kind for kernels, KERNEL, serialises streams and reads as long as events do. */
static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                           CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET};

enum { RECORD_BUFFER_BYTES = 1 << 16 };

struct activity {
    uint64_t start, end;
    uint32_t number; /* grows with each call of the driver */
};

struct cupti {
    struct {
        CUPTI_FUNCTIONS(DYNLIB_MEMBER)
    } api;
    size_t enabled;   /* how many of `kinds` */
    bool has_records; /* it has given some. On some systems it starts, and never does */
    LIST(bool) expected;
    LIST(struct activity) activities;
};

/* CUPTI's callbacks take no argument of ours, and may come from a thread of its own. */
static struct cupti *listener;
static pthread_mutex_t listener_lock = PTHREAD_MUTEX_INITIALIZER;

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *max_records) {
    *buffer = memory_new(RECORD_BUFFER_BYTES, 1);
    *size = RECORD_BUFFER_BYTES;
    *max_records = 0;
}

/* Later versions of a record only add members. */
static struct activity activity_of(const CUpti_Activity *record) {
    const CUpti_ActivityKernel4 *kernel = (const CUpti_ActivityKernel4 *)record;
    const CUpti_ActivityMemcpy *copy = (const CUpti_ActivityMemcpy *)record;
    const CUpti_ActivityMemset *fill = (const CUpti_ActivityMemset *)record;
    switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        return (struct activity){copy->start, copy->end, copy->correlationId};
    case CUPTI_ACTIVITY_KIND_MEMSET:
        return (struct activity){fill->start, fill->end, fill->correlationId};
    default: return (struct activity){kernel->start, kernel->end, kernel->correlationId};
    }
}

static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used) {
    (void)context, (void)stream, (void)size;
    CUpti_Activity *record = NULL;
    pthread_mutex_lock(&listener_lock);
    while (listener &&
           listener->api.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
        if (record->kind == kinds[0] || record->kind == kinds[1] || record->kind == kinds[2])
            LIST_ADD(NULL, listener->activities, activity_of(record));
    pthread_mutex_unlock(&listener_lock);
    free(buffer);
}

static void listen_with(struct cupti *cupti) {
    pthread_mutex_lock(&listener_lock);
    listener = cupti;
    pthread_mutex_unlock(&listener_lock);
}

struct cupti *cupti_new(void) {
    static const char *const names[] = {CUPTI_FUNCTIONS(DYNLIB_NAME)};
    struct cupti *cupti = memory_new(1, sizeof *cupti);
    bool ok = toolkit_load(TOOLKIT_CUPTI, STRINGS(names), &cupti->api) &&
              cupti->api.cuptiActivityRegisterCallbacks(lend_buffer, read_buffer) == CUPTI_SUCCESS;
    if (!ok) {
        free(cupti);
        return NULL;
    }
    listen_with(cupti);
    return cupti;
}

void cupti_free(struct cupti *cupti) {
    if (!cupti)
        return;
    listen_with(NULL);
    free(cupti->expected.items);
    free(cupti->activities.items);
    free(cupti);
}

static void lock_all_records(struct cupti *cupti) {
    cupti->api.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    pthread_mutex_lock(&listener_lock);
}

static void drop_records_and_unlock(struct cupti *cupti) {
    cupti->activities.count = cupti->expected.count = 0;
    pthread_mutex_unlock(&listener_lock);
}

void cupti_forget(struct cupti *cupti) {
    lock_all_records(cupti);
    drop_records_and_unlock(cupti);
}

bool cupti_trace(struct cupti *cupti, enum tracing wanted) {
    size_t count = wanted == TRACING_ALL ? COUNT_OF(kinds) : wanted == TRACING_KERNELS;
    if (cupti->expected.count || cupti->enabled > 1)
        cupti_forget(cupti);
    while (cupti->enabled < count &&
           cupti->api.cuptiActivityEnable(kinds[cupti->enabled]) == CUPTI_SUCCESS)
        cupti->enabled++;
    while (cupti->enabled > count &&
           cupti->api.cuptiActivityDisable(kinds[cupti->enabled - 1]) == CUPTI_SUCCESS)
        cupti->enabled--;
    return count && cupti->enabled == count;
}

bool cupti_span(struct cupti *cupti, double *time_ms, struct failure *failure) {
    uint64_t first = UINT64_MAX, last = 0;
    bool are_whole = true;
    lock_all_records(cupti);
    EACH(activity, cupti->activities) {
        are_whole &= activity->start && activity->end >= activity->start;
        first = activity->start < first ? activity->start : first;
        last = activity->end > last ? activity->end : last;
    }
    drop_records_and_unlock(cupti);
    *time_ms = last ? (double)(last - first) / 1e6 : 0;
    return are_whole || failure_set(failure, STATUS_CRASHED,
                                    "CUPTI has no time for an operation; try timer: events");
}

void cupti_expect(struct cupti *cupti, bool is_timed) {
    LIST_ADD(NULL, cupti->expected, is_timed);
}

static int by_number(const void *a, const void *b) {
    int32_t apart =
        (int32_t)(((const struct activity *)a)->number - ((const struct activity *)b)->number);
    return (apart > 0) - (apart < 0);
}

static bool match_launches(struct cupti *cupti, number_list *times_us, struct failure *failure) {
    cupti->has_records |= cupti->activities.count > 0;
    if (cupti->expected.count && !cupti->has_records)
        return failure_set(failure, STATUS_SKIPPED, "CUPTI gives no records here");
    if (cupti->activities.count != cupti->expected.count)
        return failure_set(failure, STATUS_CRASHED,
                           "CUPTI has %zu records of %zu launches; try timer: events",
                           cupti->activities.count, cupti->expected.count);
    if (cupti->activities.count)
        qsort(cupti->activities.items, cupti->activities.count, sizeof(struct activity), by_number);
    for (size_t i = 0; i < cupti->activities.count; i++) {
        struct activity launch = cupti->activities.items[i];
        if (!cupti->expected.items[i])
            continue;
        if (!launch.start || launch.end < launch.start)
            return failure_set(failure, STATUS_CRASHED,
                               "CUPTI has no time for a launch; try timer: events");
        LIST_ADD(NULL, *times_us, (double)(launch.end - launch.start) / 1e3);
    }
    return true;
}

bool cupti_collect(struct cupti *cupti, number_list *times_us, struct failure *failure) {
    lock_all_records(cupti);
    bool ok = match_launches(cupti, times_us, failure);
    drop_records_and_unlock(cupti);
    return ok;
}
