#include "job/enums.h"

#include "base/text.h"

const char *const role_names[] = {"in", "out", "inout", "scratch"};
const char *const placement_names[] = {"global", "constant", "texture", "shared", "pinned", "host"};
const char *const operation_names[] = {"kernel", "copy", "call"};
const char *const cache_names[] = {"cold", "warm", "dirty"};
const char *const timer_names[] = {"auto", "events", "host", "cupti"};
const char *const bound_names[] = {"warps", "registers", "shared", "blocks"};
const char *const status_names[] = {
    "ok",    "unverified", "invalid", "skipped", "compile_error",
    "wrong", "crashed",    "timeout", "pending",
};

const char *const warning_names[] = {
    "timer_floor",    "flat_time",        "above_peak",        "loose_tolerance",
    "throttled",      "busy_device",      "restarts_disagree", "imprecise",
    "nodes_disagree", "remembers_inputs", "same_code",         "outputs_differ",
};

const char *const warning_meanings[] = {
    [WARNING_TIMER_FLOOR] = "the time is close to what the timer reads for no work at all",
    [WARNING_FLAT_TIME] =
        "the time stays flat while the declared work grows tenfold; was the work optimised away?",
    [WARNING_ABOVE_PEAK] = "the declared bytes cannot come from memory in this time",
    [WARNING_LOOSE_TOLERANCE] = "one constant in every element of an output would pass the check",
    [WARNING_THROTTLED] = "the device lowered its clocks for power or heat",
    [WARNING_BUSY_DEVICE] = "another process was using the device",
    [WARNING_RESTARTS_DISAGREE] = "the time depends on which process measured it",
    [WARNING_IMPRECISE] = "the interval is wider than the precision asked for",
    [WARNING_NODES_DISAGREE] =
        "shards timed the same cases differently, so the interval is widened by as much",
    [WARNING_REMEMBERS_INPUTS] =
        "it is much faster on an input that it has seen, so it was timed on unseen inputs",
    [WARNING_SAME_CODE] = "every value of a swept define gives the same program",
    [WARNING_OUTPUTS_DIFFER] =
        "no reference checks it, and its output differs from that of most other cases",
};

const char *warnings_string(struct arena *arena, unsigned warnings) {
    struct text names = {0};
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++)
        if (warnings & WARNING_BIT(warning))
            text_add_item(&names, " ", warning_names[warning]);
    return text_finish(&names, arena);
}

unsigned warnings_named(struct arena *arena, const char *names) {
    string_list words = string_split(arena, names, " ");
    unsigned warnings = 0;
    for (enum warning warning = 0; warning < WARNING_COUNT; warning++)
        if (strings_find(words, warning_names[warning]) >= 0)
            warnings |= WARNING_BIT(warning);
    return warnings;
}
