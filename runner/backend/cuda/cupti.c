#include "backend/cuda/cupti.h"

#include <cupti_activity.h>
#include <pthread.h>
#include <stdlib.h>

#include "backend/cuda/toolkit.h"
#include "backend/library.h"
#include "base/text.h"

/* clang-format off */
#define CUPTI_FUNCTIONS(X) \
    X(cuptiActivityRegisterCallbacks) X(cuptiActivityEnable) X(cuptiActivityDisable) \
    X(cuptiActivityFlushAll) X(cuptiActivityGetNextRecord) X(cuptiGetTimestamp)
/* clang-format on */

/* The other kind, KERNEL, serialises streams and reads as long as events do. */
#define TRACED CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL

enum { RECORD_BUFFER_BYTES = 1 << 16 };

struct launch {
    uint64_t start, end;
    uint32_t number; /* grows with each call of the driver */
};

struct cupti {
    struct {
        CUPTI_FUNCTIONS(LIBRARY_MEMBER)
    } api;
    bool is_tracing, traces_transfers;
    uint64_t first, last; /* of all that was recorded or marked since the last collection */
    LIST(bool) expected;
    LIST(struct launch) launches;
};

/* CUPTI's callbacks take no argument of ours, and may come from a thread of its own. */
static struct cupti *listener;
static pthread_mutex_t listener_lock = PTHREAD_MUTEX_INITIALIZER;

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = memory_new(RECORD_BUFFER_BYTES, 1);
    *size = RECORD_BUFFER_BYTES;
    *most_records = 0;
}

static void extend(struct cupti *cupti, uint64_t start, uint64_t end) {
    cupti->first = start && (!cupti->first || start < cupti->first) ? start : cupti->first;
    cupti->last = end > cupti->last ? end : cupti->last;
}

/* Later versions of each record only add members. */
static void read_record(struct cupti *cupti, const CUpti_Activity *record) {
    const CUpti_ActivityKernel4 *kernel = (const void *)record;
    const CUpti_ActivityMemcpy *copy = (const void *)record;
    const CUpti_ActivityMemset *fill = (const void *)record;
    if (record->kind == TRACED) {
        LIST_ADD(NULL, cupti->launches,
                 (struct launch){kernel->start, kernel->end, kernel->correlationId});
        extend(cupti, kernel->start, kernel->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        extend(cupti, copy->start, copy->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        extend(cupti, fill->start, fill->end);
    }
}

static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used) {
    (void)context, (void)stream, (void)size;
    CUpti_Activity *record = NULL;
    pthread_mutex_lock(&listener_lock);
    while (listener &&
           listener->api.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
        read_record(listener, record);
    pthread_mutex_unlock(&listener_lock);
    free(buffer);
}

static void listen_with(struct cupti *cupti) {
    pthread_mutex_lock(&listener_lock);
    listener = cupti;
    pthread_mutex_unlock(&listener_lock);
}

struct cupti *cupti_new(void) {
    static const char *const names[] = {CUPTI_FUNCTIONS(LIBRARY_NAME)};
    struct cupti *cupti = memory_new(1, sizeof *cupti);
    struct arena arena = {0};
    struct failure unused;
    bool ok =
        library_load(toolkit_library(&arena, "libcupti"), STRINGS(names), &cupti->api, &unused) &&
        cupti->api.cuptiActivityRegisterCallbacks(lend_buffer, read_buffer) == CUPTI_SUCCESS;
    arena_release(&arena);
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
    free(cupti->launches.items);
    free(cupti);
}

static bool trace_transfers(struct cupti *cupti, bool wanted) {
    __typeof__(cuptiActivityEnable) *turn =
        wanted ? cupti->api.cuptiActivityEnable : cupti->api.cuptiActivityDisable;
    if (wanted != cupti->traces_transfers && turn(CUPTI_ACTIVITY_KIND_MEMCPY) == CUPTI_SUCCESS &&
        turn(CUPTI_ACTIVITY_KIND_MEMSET) == CUPTI_SUCCESS)
        cupti->traces_transfers = wanted;
    return wanted == cupti->traces_transfers;
}

bool cupti_trace(struct cupti *cupti, bool wanted) {
    number_list left_over = {0};
    struct failure unused;
    if (cupti->expected.count || cupti->traces_transfers)
        cupti_collect(cupti, &left_over, &unused);
    free(left_over.items);
    if (!wanted)
        trace_transfers(cupti, false);
    if (wanted && !cupti->is_tracing)
        cupti->is_tracing = cupti->api.cuptiActivityEnable(TRACED) == CUPTI_SUCCESS;
    else if (!wanted && cupti->is_tracing)
        cupti->is_tracing = cupti->api.cuptiActivityDisable(TRACED) != CUPTI_SUCCESS;
    return wanted && cupti->is_tracing;
}

void cupti_expect(struct cupti *cupti, bool is_timed) {
    LIST_ADD(NULL, cupti->expected, is_timed);
}

static int by_number(const void *a, const void *b) {
    int32_t apart =
        (int32_t)(((const struct launch *)a)->number - ((const struct launch *)b)->number);
    return (apart > 0) - (apart < 0);
}

static bool match_launches(struct cupti *cupti, number_list *times_us, struct failure *failure) {
    if (cupti->launches.count != cupti->expected.count)
        return failure_set(failure, STATUS_CRASHED,
                           "CUPTI has %zu records of %zu launches; try timer: events",
                           cupti->launches.count, cupti->expected.count);
    if (cupti->launches.count)
        qsort(cupti->launches.items, cupti->launches.count, sizeof(struct launch), by_number);
    for (size_t i = 0; i < cupti->launches.count; i++) {
        struct launch launch = cupti->launches.items[i];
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
    cupti->api.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    pthread_mutex_lock(&listener_lock);
    bool ok = match_launches(cupti, times_us, failure);
    cupti->launches.count = cupti->expected.count = cupti->first = cupti->last = 0;
    pthread_mutex_unlock(&listener_lock);
    return ok;
}

bool cupti_begin_span(struct cupti *cupti, number_list *times_us, struct failure *failure) {
    return cupti_collect(cupti, times_us, failure) &&
           (trace_transfers(cupti, true) ||
            failure_set(failure, STATUS_SKIPPED,
                        "CUPTI cannot time copies here; try timer: events"));
}

void cupti_mark_host(struct cupti *cupti) {
    uint64_t now = 0;
    cupti->api.cuptiGetTimestamp(&now);
    pthread_mutex_lock(&listener_lock);
    extend(cupti, now, now);
    pthread_mutex_unlock(&listener_lock);
}

bool cupti_end_span(struct cupti *cupti, number_list *times_us, struct failure *failure) {
    cupti->api.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    pthread_mutex_lock(&listener_lock);
    bool is_known = cupti->first && cupti->last >= cupti->first;
    if (times_us && is_known)
        LIST_ADD(NULL, *times_us, (double)(cupti->last - cupti->first) / 1e3);
    cupti->launches.count = cupti->first = cupti->last = 0;
    pthread_mutex_unlock(&listener_lock);
    return is_known || failure_set(failure, STATUS_CRASHED,
                                   "CUPTI has no record of the steps; try timer: events");
}
