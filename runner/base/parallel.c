#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

enum { LEAST_A_PART = 1 << 20 };

struct part {
    void (*body)(void *context, size_t part, size_t start, size_t end);
    void *context;
    size_t index, start, end;
    pthread_t thread;
    bool has_thread;
};

static void *run_part(void *argument) {
    const struct part *part = argument;
    part->body(part->context, part->index, part->start, part->end);
    return NULL;
}

void parallel_for(size_t count, void (*body)(void *context, size_t part, size_t start, size_t end),
                  void *context) {
    size_t wanted = count / LEAST_A_PART < PARALLEL_PARTS ? count / LEAST_A_PART : PARALLEL_PARTS;
    /* A worker pins itself to one core, so the cores that are allowed are its supervisor's. */
    cpu_set_t cores;
    if (wanted < 2 || sched_getaffinity(getppid(), sizeof cores, &cores) != 0) {
        body(context, 0, 0, count);
        return;
    }
    size_t total = wanted < (size_t)CPU_COUNT(&cores) ? wanted : (size_t)CPU_COUNT(&cores);
    struct part parts[PARALLEL_PARTS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    for (size_t i = 0; i < total; i++) {
        parts[i] = (struct part){body, context, i, count / total * i,
                                 .end = i + 1 == total ? count : count / total * (i + 1)};
        parts[i].has_thread =
            i && pthread_create(&parts[i].thread, &attributes, run_part, &parts[i]) == 0;
    }
    pthread_attr_destroy(&attributes);
    for (size_t i = 0; i < total; i++) {
        if (parts[i].has_thread)
            pthread_join(parts[i].thread, NULL);
        else
            run_part(&parts[i]);
    }
}
