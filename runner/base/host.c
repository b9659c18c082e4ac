#include "base/host.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* The number that a file of a core starts with, or -1. */
static long core_number(size_t core, const char *name) {
    struct text path = {0}, contents = {0};
    struct error unused;
    text_format(&path, "/sys/devices/system/cpu/cpu%zu/%s", core, name);
    long number = file_read(path.bytes, &contents, &unused) ? strtol(contents.bytes, NULL, 10) : -1;
    text_release(&path);
    text_release(&contents);
    return number;
}

static cpu_set_t allowed_cores(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        CPU_ZERO(&allowed);
        CPU_SET(0, &allowed);
    }
    return allowed;
}

index_list host_cores(struct arena *arena) {
    cpu_set_t allowed = allowed_cores();
    index_list firsts = {0}, seconds = {0};
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &allowed))
            continue;
        long first = core_number(core, "topology/thread_siblings_list");
        if (first >= 0 && (size_t)first != core && CPU_ISSET((size_t)first, &allowed))
            LIST_ADD(arena, seconds, core);
        else
            LIST_ADD(arena, firsts, core);
    }
    EACH(core, seconds)
        LIST_ADD(arena, firsts, *core);
    return firsts;
}

size_t host_core_count(void) {
    cpu_set_t allowed = allowed_cores();
    return (size_t)CPU_COUNT(&allowed);
}

const char *host_cpu_fact(struct arena *arena, const char *key) {
    FILE *stream = fopen("/proc/cpuinfo", "re");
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
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}
