/* Oclgrind, a simulator of an OpenCL device. It is given the limits of the real one. */
#include <stdlib.h>
#include <string.h>

#include "backend/api/sanitizer.h"
#include "backend/api/source.h"
#include "base/c_text.h"
#include "base/file.h"
#include "base/process.h"

static void add_limit(struct arena *arena, string_list *command, const char *option, size_t limit) {
    LIST_ADD(arena, *command, option);
    LIST_ADD(arena, *command, arena_format(arena, "%zu", limit < INT32_MAX ? limit : INT32_MAX));
}

static bool set_up(const struct job *job, const struct device_info *device, struct arena *arena,
                   struct sanitizer_setup *setup, struct failure *failure) {
    (void)job;
    if (!process_find(arena, "oclgrind"))
        return failure_set(failure, STATUS_SKIPPED, "oclgrind is not installed");
    setup->command = string_split(arena, "oclgrind --data-races --max-errors 20", " ");
    add_limit(arena, &setup->command, "--max-wgsize", device->limits[LIMIT_MAX_BLOCK]);
    add_limit(arena, &setup->command, "--local-mem-size", device->limits[LIMIT_SHARED_BYTES]);
    add_limit(arena, &setup->command, "--global-mem-size", device->limits[LIMIT_MEMORY_BYTES]);
    add_limit(arena, &setup->command, "--constant-mem-size", device->constant_bytes);
    return true;
}

/* A report is a line with the fault, and then indented ones, such as
 * "At line 9 (column 5) of kernel.cl:". */
static const char *describe(const struct job *job, const char *report, struct arena *arena) {
    char *kind = arena_copy(arena, report, strcspn(report, "\n"));
    char *address = strstr(kind, " address 0x");
    const char *line = strstr(report, "At line "), *file = line ? strstr(line, ") of ") : NULL;
    if (address)
        *address = '\0';
    if ((address = strstr(kind, " at ")))
        address[1] = 'i', address[2] = 'n';
    if (!file)
        return kind;
    file += strlen(") of ");
    return sanitizer_finding(job, kind,
                             arena_format(arena, "%.*s:%lu", (int)strcspn(file, ":\n"), file,
                                          strtoul(line + strlen("At line "), NULL, 10)),
                             arena);
}

static bool has_fences(const struct job *job, struct arena *arena) {
    static const char *const words[] = {"mem_fence", "write_mem_fence", "atomic_work_item_fence",
                                        "memory_order_"};
    bool found = false;
    EACH(entry, job->programs)
        EACH(path, entry->program->files) {
            const char *text = source_text(arena, path_join(arena, entry->program->folder, *path));
            for (; *text; text = c_text_skip(text))
                for (size_t i = 0; i < COUNT_OF(words); i++)
                    found |= string_starts(text, words[i]);
        }
    return found;
}

/* Oclgrind knows no order between work-groups, though a fence and an atomic can give them one. */
static bool is_between_groups(const char *report) {
    const char *first = strstr(report, "Group("),
               *second = first ? strstr(first + 1, "Group(") : NULL;
    return string_starts(report + strcspn(report, " "), " data race at global") && second &&
           strncmp(first, second, strcspn(first, ")") + 1) != 0;
}

static const char *read_finding(const struct job *job, const char *output, struct arena *arena) {
    static const char *const faults[] = {
        "Invalid read",         "Invalid write",         "Invalid memory",    "Unaligned address",
        "Read-write data race", "Write-write data race", "Work-group diverg", "Index (",
    };
    bool orders_groups = has_fences(job, arena);
    for (const char *line = output; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            if (string_starts(line, faults[i]) && !(orders_groups && is_between_groups(line)))
                return describe(job, line, arena);
    }
    return NULL;
}

const struct sanitizer opencl_oclgrind = {
    .name = "Oclgrind",
    .is_simulator = true,
    .host_bytes_each = 64,
    .doubtful_report = " data race at global",
    .doubt = "it cannot follow work-groups that wait for each other with fences",
    .set_up = set_up,
    .read_finding = read_finding,
};
