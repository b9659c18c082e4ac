#include "host/cpu.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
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

static struct core_mask starting_mask;

/* Runs before main, since a CPU kernel later pins the thread that calls it. */
__attribute__((constructor)) static void read_starting_mask(void) {
    if (sched_getaffinity(0, sizeof starting_mask, starting_mask.sets) != 0)
        CPU_SET(0, starting_mask.sets);
}

const struct core_mask *host_mask(void) {
    return &starting_mask;
}

static bool is_allowed(size_t core) {
    return CPU_ISSET_S(core, sizeof starting_mask, starting_mask.sets);
}

index_list host_cores(struct arena *arena) {
    index_list firsts = {0}, seconds = {0};
    for (size_t core = 0; core < CHAR_BIT * sizeof starting_mask; core++) {
        if (!is_allowed(core))
            continue;
        long first = core_number(core, "topology/thread_siblings_list");
        if (first >= 0 && (size_t)first != core && is_allowed((size_t)first))
            LIST_ADD(arena, seconds, core);
        else
            LIST_ADD(arena, firsts, core);
    }
    LIST_ADD_ALL(arena, firsts, seconds);
    return firsts;
}

/* The quota is in several files, and each launch is checked against the count. */
size_t host_core_count(void) {
    static _Atomic size_t count;
    if (!count)
        count = (size_t)fmax(
            fmin(CPU_COUNT_S(sizeof starting_mask, starting_mask.sets), cgroup_cores()), 1);
    return count;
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

/* An Arm processor has no name, only numbers for its maker and its model. */
const char *host_cpu_name(struct arena *arena) {
    const char *name = host_cpu_fact(arena, "model name"), *part = host_cpu_fact(arena, "CPU part");
    return *name   ? name
           : *part ? arena_format(arena, "Arm CPU, implementer %s, part %s",
                                  host_cpu_fact(arena, "CPU implementer"), part)
                   : "CPU";
}

struct cache {
    size_t bytes;
    long first_core; /* of those that share it */
};

static struct cache largest_cache_of(size_t core) {
    struct cache largest = {0};
    for (int level = 0; level < 4; level++) {
        char size[32], sharers[40];
        snprintf(size, sizeof size, "cache/index%d/size", level);
        snprintf(sharers, sizeof sharers, "cache/index%d/shared_cpu_list", level);
        long kib = core_number(core, size);
        if (kib > 0 && (size_t)kib << 10 > largest.bytes)
            largest = (struct cache){(size_t)kib << 10, core_number(core, sharers)};
    }
    return largest.bytes ? largest : (struct cache){(size_t)32 << 20, -1};
}

size_t host_cache_bytes(void) {
    return largest_cache_of(0).bytes;
}

size_t host_all_caches_bytes(void) {
    struct hash_index counted = {0};
    size_t bytes = 0;
    for (size_t core = 0; core < CHAR_BIT * sizeof starting_mask; core++) {
        struct cache cache = is_allowed(core) ? largest_cache_of(core) : (struct cache){0};
        if (cache.bytes && hash_index_insert(&counted, hash_number(0, (uint64_t)cache.first_core)))
            bytes += cache.bytes;
    }
    hash_index_release(&counted);
    return bytes;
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
        for (int field = 0; field < 3 && is_allowed(core); field++)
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
