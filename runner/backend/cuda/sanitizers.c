/* NVIDIA's compute-sanitizer. Its exit status cannot tell a finding from a failure of its own, and
 * racecheck gives a race within a warp only as a warning. So its text decides. */
#include <string.h>

#include "backend/api/sanitizer.h"
#include "backend/cuda/toolkit.h"
#include "base/file.h"

#define MARK "========= "

static bool set_up(const char *options, struct arena *arena, struct sanitizer_setup *setup,
                   struct failure *failure) {
    const char *tool = toolkit_program(arena, "compute-sanitizer");
    if (!tool)
        return failure_set(failure, STATUS_SKIPPED, "compute-sanitizer is not installed");
    string_list words = string_split(
        arena, arena_format(arena, "%s --print-limit 10 --show-backtrace device", options), " ");
    LIST_ADD(arena, setup->command, tool);
    EACH(word, words)
        LIST_ADD(arena, setup->command, *word);
    LIST_ADD(arena, setup->flags, "-lineinfo");
    return true;
}

/* Without padding, a read past one buffer may land in the next. A call of the driver that fails,
 * as the search for a variable may, is no fault of the kernel. */
static bool set_up_memcheck(const struct job *job, const struct device_info *device,
                            struct arena *arena, struct sanitizer_setup *setup,
                            struct failure *failure) {
    (void)job, (void)device;
    return set_up("--tool memcheck --padding 4096 --report-api-errors no", arena, setup, failure);
}

static bool set_up_racecheck(const struct job *job, const struct device_info *device,
                             struct arena *arena, struct sanitizer_setup *setup,
                             struct failure *failure) {
    (void)job, (void)device;
    return set_up("--tool racecheck --racecheck-report analysis", arena, setup, failure);
}

static const char *read_memcheck(const struct job *job, const char *output, struct arena *arena) {
    static const char *const marks[] = {MARK "Invalid __", MARK "Malloc/Free error"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *report = strstr(output, marks[i]);
        if (!report)
            continue;
        report += strlen(MARK);
        return sanitizer_finding(job, arena_copy(arena, report, strcspn(report, "\n")), report,
                                 arena);
    }
    return NULL;
}

static const char *read_racecheck(const struct job *job, const char *output, struct arena *arena) {
    const char *report = strstr(output, "Race reported between");
    return report ? sanitizer_finding(job, "data race in shared memory", report, arena) : NULL;
}

const struct sanitizer cuda_memcheck = {
    .name = "compute-sanitizer's memcheck",
    .summary = MARK "ERROR SUMMARY: 0 errors",
    .set_up = set_up_memcheck,
    .read_finding = read_memcheck,
};

const struct sanitizer cuda_racecheck = {
    .name = "compute-sanitizer's racecheck",
    .summary = MARK "RACECHECK SUMMARY: 0 hazards",
    .set_up = set_up_racecheck,
    .read_finding = read_racecheck,
};
