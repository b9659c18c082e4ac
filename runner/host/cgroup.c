#include "host/cgroup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static const char MOUNT[] = "/sys/fs/cgroup";

static string_list read_words(struct arena *arena, const char *folder, const char *name,
                              const char *separators) {
    struct text contents = {0};
    struct error unused;
    file_read(path_join(arena, folder, name), &contents, &unused);
    return string_split(arena, text_finish(&contents, arena), separators);
}

/* NaN for a missing file, and for "max" and -1, which mean no limit. */
static double read_number(struct arena *arena, const char *folder, const char *name, size_t word) {
    string_list words = read_words(arena, folder, name, " \n");
    double number = word < words.count ? strtod(words.items[word], NULL) : 0;
    return number > 0 ? number : NAN;
}

static double cores_in(struct arena *arena, const char *folder) {
    return fmin(read_number(arena, folder, "cpu.max", 0) / read_number(arena, folder, "cpu.max", 1),
                read_number(arena, folder, "cpu.cfs_quota_us", 0) /
                    read_number(arena, folder, "cpu.cfs_period_us", 0));
}

static double memory_in(struct arena *arena, const char *folder) {
    return fmin(fmin(read_number(arena, folder, "memory.max", 0),
                     read_number(arena, folder, "memory.high", 0)),
                read_number(arena, folder, "memory.limit_in_bytes", 0));
}

static double free_in(struct arena *arena, const char *folder) {
    static const char *const unreclaimable[] = {"anon", "shmem", "total_rss", "total_shmem"};
    string_list words = read_words(arena, folder, "memory.stat", " \n");
    double bytes = memory_in(arena, folder);
    bool is_v1 = strings_find(words, "total_rss") >= 0; /* which has "shmem" too */
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (strings_find(STRINGS(unreclaimable), words.items[i]) >= (is_v1 ? 2 : 0))
            bytes -= strtod(words.items[i + 1], NULL);
    return bytes;
}

/* A line of /proc/self/cgroup is ID:CONTROLLERS:PATH, with no controllers in v2. A container sees
 * its own group at the top of the mount, whatever the path says, so the loop goes up that far. */
static double tightest(const char *controller, double (*limit_in)(struct arena *, const char *)) {
    struct arena arena = {0};
    string_list lines = read_words(&arena, "/proc/self", "cgroup", "\n");
    double least = INFINITY;
    EACH(line, lines) {
        const char *names = strchr(*line, ':'), *path = names ? strchr(++names, ':') : NULL;
        if (!path)
            continue;
        names = arena_copy(&arena, names, (size_t)(path++ - names));
        if (*names && strings_find(string_split(&arena, names, ","), controller) < 0)
            continue;
        for (const char *folder =
                 arena_format(&arena, "%s/%s%s", MOUNT, *names ? controller : "", path);
             string_starts(folder, MOUNT); folder = path_folder(&arena, folder))
            least = fmin(least, limit_in(&arena, folder));
    }
    arena_release(&arena);
    return least;
}

double cgroup_cores(void) {
    return tightest("cpu", cores_in);
}

double cgroup_memory_bytes(void) {
    return tightest("memory", memory_in);
}

double cgroup_free_bytes(void) {
    return fmax(tightest("memory", free_in), 0);
}
