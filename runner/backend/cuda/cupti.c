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

/* The other kind, KERNEL, serialises streams and reads as long as events do. */
#define TRACED CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL

enum { RECORD_BUFFER_BYTES = 1 << 16 };

struct kernel_record {
    uint64_t start, end;
    uint32_t number; /* grows with each call of the driver */
};

struct cupti {
    struct {
        CUPTI_FUNCTIONS(DYNLIB_MEMBER)
    } api;
    bool is_tracing;
    LIST(bool) expected;
    LIST(struct kernel_record) launches;
};

/* CUPTI's callbacks take no argument of ours, and may come from a thread of its own. */
static struct cupti *listener;
static pthread_mutex_t listener_lock = PTHREAD_MUTEX_INITIALIZER;

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *max_records) {
    *buffer = memory_new(RECORD_BUFFER_BYTES, 1);
    *size = RECORD_BUFFER_BYTES;
    *max_records = 0;
}

static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used) {
    (void)context, (void)stream, (void)size;
    CUpti_Activity *record = NULL;
    pthread_mutex_lock(&listener_lock);
    while (listener &&
           listener->api.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        /* Later versions of the record only add members. */
        const CUpti_ActivityKernel4 *kernel = (const CUpti_ActivityKernel4 *)record;
        if (record->kind == TRACED)
            LIST_ADD(NULL, listener->launches,
                     (struct kernel_record){kernel->start, kernel->end, kernel->correlationId});
    }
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
    struct arena arena = {0};
    struct failure unused;
    bool ok =
        dynlib_load(toolkit_library(&arena, "libcupti"), STRINGS(names), &cupti->api, &unused) &&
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

bool cupti_trace(struct cupti *cupti, bool wanted) {
    number_list left_over = {0};
    struct failure unused;
    if (cupti->expected.count)
        cupti_collect(cupti, &left_over, &unused);
    free(left_over.items);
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
    int32_t apart = (int32_t)(((const struct kernel_record *)a)->number -
                              ((const struct kernel_record *)b)->number);
    return (apart > 0) - (apart < 0);
}

static bool match_launches(struct cupti *cupti, number_list *times_us, struct failure *failure) {
    if (cupti->launches.count != cupti->expected.count)
        return failure_set(failure, STATUS_CRASHED,
                           "CUPTI has %zu records of %zu launches; try timer: events",
                           cupti->launches.count, cupti->expected.count);
    if (cupti->launches.count)
        qsort(cupti->launches.items, cupti->launches.count, sizeof(struct kernel_record),
              by_number);
    for (size_t i = 0; i < cupti->launches.count; i++) {
        struct kernel_record launch = cupti->launches.items[i];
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
    cupti->launches.count = cupti->expected.count = 0;
    pthread_mutex_unlock(&listener_lock);
    return ok;
}
