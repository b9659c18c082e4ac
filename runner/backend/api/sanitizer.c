#include "backend/api/sanitizer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

bool sanitizer_is_present(void) {
    /* Valgrind, and compute-sanitizer. */
    const char *preloaded = getenv("LD_PRELOAD");
    return (preloaded && strstr(preloaded, "vgpreload_memcheck")) ||
           getenv("NV_SANITIZER_INJECTION_PORT_BASE") != NULL;
}

static bool is_source(const struct job *job, const char *name) {
    EACH(entry, job->programs)
        EACH(file, entry->program->files)
            if (string_equal(path_name(*file), name))
                return true;
    return false;
}

const char *sanitizer_finding(const struct job *job, const char *kind, const char *report,
                              struct arena *arena) {
    string_list words = string_split(arena, report, " \t\n");
    EACH(word, words) {
        const char *name = path_name(*word), *colon = strchr(name, ':');
        if (colon && isdigit((unsigned char)colon[1]) &&
            is_source(job, arena_copy(arena, name, (size_t)(colon - name))))
            return arena_format(arena, "%s at %.*s:%lu", kind, (int)(colon - name), name,
                                strtoul(colon + 1, NULL, 10));
    }
    return kind;
}
