/* What a machine lacks for CPU kernels and references, for `ksweep devices`. */
#include <stdlib.h>

#include "backend/api/perf_events.h"
#include "backend/api/traits.h"
#include "base/process.h"
#include "host/numa.h"

lack_finder cpu_find_lacks;

/* The variable's first word, or else the usual name, as a path. NULL if there is no such program.
 */
static const char *program_of(struct arena *arena, const char *variable, const char *usual) {
    string_list words = string_split(arena, getenv(variable) ? getenv(variable) : "", " ");
    return process_find(arena, words.count ? words.items[0] : usual);
}

static bool has_address_sanitizer(struct arena *arena, const char *compiler) {
    const char *const command[] = {compiler, "-print-file-name=libasan.so"};
    struct text path = {0};
    process_run(STRINGS(command), NULL, &path);
    return *text_finish(&path, arena) == '/';
}

void cpu_find_lacks(const struct device_info *device, struct arena *arena, lack_list *lacks) {
    (void)device;
    const char *compiler = program_of(arena, "CC", "cc"), *obstacle = perf_obstacle(arena);
    if (!compiler)
        LIST_ADD(arena, *lacks,
                 (struct lack){"a C compiler", "cases with a kernel or reference in C are skipped",
                               "install gcc, or set CC"});
    if (!program_of(arena, "CXX", "c++"))
        LIST_ADD(
            arena, *lacks,
            (struct lack){"a C++ compiler", "cases in C++ are skipped", "install g++, or set CXX"});
    if (compiler && !has_address_sanitizer(arena, compiler))
        LIST_ADD(arena, *lacks,
                 (struct lack){"the compiler's sanitizers", "'sanitize' cannot check CPU kernels",
                               "install GCC's libasan, libubsan and libtsan"});
    if (!numa_is_available())
        LIST_ADD(arena, *lacks,
                 (struct lack){"libnuma", "cases with 'numa' or 'pin' are skipped",
                               "install libnuma1, or numactl-libs"});
    if (obstacle)
        LIST_ADD(
            arena, *lacks,
            (struct lack){"the CPU's counters",
                          arena_format(arena, "'observe' gives no cycles or misses; %s", obstacle),
                          "use a physical machine with kernel.perf_event_paranoid at 2 or less"});
}
