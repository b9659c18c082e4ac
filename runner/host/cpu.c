#include "host/cpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "host/cgroup.h"

/* The number at the start of one of a core's files in sysfs, or -1. */
static long core_number(size_t core, const char *name) {
    struct text path = {0}, contents = {0};
    struct error unused;
    text_format(&path, "/sys/devices/system/cpu/cpu%zu/%s", core, name);
    long number = file_read(path.bytes, &contents, &unused) ? strtol(contents.bytes, NULL, 10) : -1;
    text_release(&path);
    text_release(&contents);
    return number;
}

static cpu_set_t starting_mask;

/* Runs before main, since a CPU kernel later pins the thread that calls it. */
__attribute__((constructor)) static void read_starting_mask(void) {
    if (sched_getaffinity(0, sizeof starting_mask, &starting_mask) != 0)
        CPU_SET(0, &starting_mask);
}

const cpu_set_t *host_mask(void) {
    return &starting_mask;
}

index_list host_cores(struct arena *arena) {
    index_list firsts = {0}, seconds = {0};
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &starting_mask))
            continue;
        long first = core_number(core, "topology/thread_siblings_list");
        if (first >= 0 && (size_t)first != core && CPU_ISSET((size_t)first, &starting_mask))
            LIST_ADD(arena, seconds, core);
        else
            LIST_ADD(arena, firsts, core);
    }
    LIST_ADD_ALL(arena, firsts, seconds);
    return firsts;
}

size_t host_core_count(void) {
    return (size_t)fmax(fmin(CPU_COUNT(&starting_mask), cgroup_cores()), 1);
}

static const char *read_proc_value(struct arena *arena, const char *path, const char *key) {
    FILE *stream = fopen(path, "re");
    const char *value = "";
    char *line = NULL;
    size_t capacity = 0;
    while (stream && !*value && getline(&line, &capacity, stream) > 0) {
        const char *colon = strstr(line, ": ");
        if (colon && string_starts(line, key))
            value = arena_copy(arena, colon + 2, strcspn(colon + 2, "\n"));
    }
    free(line);
    if (stream)
        fclose(stream);
    return value;
}

const char *host_cpu_fact(struct arena *arena, const char *key) {
    return read_proc_value(arena, "/proc/cpuinfo", key);
}

const char *host_cpu_name(struct arena *arena) {
    const char *name = host_cpu_fact(arena, "model name");
    return *name ? name : "CPU";
}

size_t host_cache_bytes(void) {
    static const char *const levels[] = {"cache/index0/size", "cache/index1/size",
                                         "cache/index2/size", "cache/index3/size"};
    long largest_kib = 0;
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        long kib = core_number(0, levels[i]);
        largest_kib = kib > largest_kib ? kib : largest_kib;
    }
    return largest_kib ? (size_t)largest_kib << 10 : (size_t)32 << 20;
}

size_t host_memory_bytes(void) {
    return (size_t)fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                        cgroup_memory_bytes());
}

double host_free_bytes(void) {
    struct arena arena = {0};
    double kib = strtod(read_proc_value(&arena, "/proc/meminfo", "MemAvailable"), NULL);
    arena_release(&arena);
    return fmin(kib ? kib * 1024 : (double)host_memory_bytes(), cgroup_free_bytes());
}

/* A core's line in /proc/stat is: cpuN user nice system idle, and more, in ticks. */
static double busy_seconds(void) {
    struct arena arena = {0};
    struct text contents = {0};
    struct error unused;
    file_read("/proc/stat", &contents, &unused);
    string_list lines = string_split(&arena, text_finish(&contents, &arena), "\n");
    double ticks = 0;
    EACH(line, lines) {
        if (!string_starts(*line, "cpu") || string_starts(*line, "cpu "))
            continue;
        char *next;
        size_t core = strtoul(*line + strlen("cpu"), &next, 10);
        for (int field = 0; field < 3 && CPU_ISSET(core, &starting_mask); field++)
            ticks += strtod(next, &next);
    }
    arena_release(&arena);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

double host_busy_cores(double seconds) {
    double before = busy_seconds();
    usleep((useconds_t)(seconds * 1e6));
    return (busy_seconds() - before) / seconds;
}
