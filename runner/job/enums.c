#include "job/enums.h"

#include "base/text.h"

const char *const role_names[] = {
    [ROLE_IN] = "in",
    [ROLE_OUT] = "out",
    [ROLE_INOUT] = "inout",
    [ROLE_SCRATCH] = "scratch",
};
const char *const placement_names[] = {
    [PLACEMENT_GLOBAL] = "global",   [PLACEMENT_CONSTANT] = "constant",
    [PLACEMENT_TEXTURE] = "texture", [PLACEMENT_SHARED] = "shared",
    [PLACEMENT_PINNED] = "pinned",   [PLACEMENT_HOST] = "host",
};
const char *const numa_names[] = {"auto", "local", "remote", "interleave", "first_touch"};
const char *const page_size_names[] = {"auto", "normal", "huge"};
const char *const pinning_names[] = {"auto", "compact", "spread"};
const char *const operation_names[] = {
    [OPERATION_KERNEL] = "kernel",
    [OPERATION_COPY] = "copy",
    [OPERATION_CALL] = "call",
};
const char *const filter_names[] = {[FILTER_NEAREST] = "nearest", [FILTER_LINEAR] = "linear"};
const char *const edge_names[] = {
    [EDGE_CLAMP] = "clamp",
    [EDGE_WRAP] = "wrap",
    [EDGE_MIRROR] = "mirror",
    [EDGE_BORDER] = "border",
};
const char *const boolean_names[] = {"false", "true"};
const char *const cache_names[] = {
    [CACHE_COLD] = "cold",
    [CACHE_WARM] = "warm",
    [CACHE_DIRTY] = "dirty",
};
const char *const timer_names[] = {
    [TIMER_AUTO] = "auto",   [TIMER_EVENTS] = "events",   [TIMER_HOST] = "host",
    [TIMER_CUPTI] = "cupti", [TIMER_KERNELS] = "kernels",
};
const char *const bound_names[] = {
    [BOUND_WARPS] = "warps",
    [BOUND_REGISTERS] = "registers",
    [BOUND_SHARED] = "shared",
    [BOUND_BLOCKS] = "blocks",
};
const char *const status_names[] = {
    [STATUS_OK] = "ok",
    [STATUS_UNVERIFIED] = "unverified",
    [STATUS_INVALID] = "invalid",
    [STATUS_SKIPPED] = "skipped",
    [STATUS_COMPILE_ERROR] = "compile_error",
    [STATUS_WRONG] = "wrong",
    [STATUS_CRASHED] = "crashed",
    [STATUS_TIMEOUT] = "timeout",
    [STATUS_PENDING] = "pending",
};

const char *const warning_names[] = {
    [WARNING_TIMER_FLOOR] = "timer_floor",
    [WARNING_FLAT_TIME] = "flat_time",
    [WARNING_ABOVE_PEAK] = "above_peak",
    [WARNING_LOOSE_TOLERANCE] = "loose_tolerance",
    [WARNING_THROTTLED] = "throttled",
    [WARNING_BUSY_DEVICE] = "busy_device",
    [WARNING_RESTARTS_DISAGREE] = "restarts_disagree",
    [WARNING_IMPRECISE] = "imprecise",
    [WARNING_NODES_DISAGREE] = "nodes_disagree",
    [WARNING_REMEMBERS_INPUTS] = "remembers_inputs",
    [WARNING_SAME_CODE] = "same_code",
    [WARNING_OUTPUTS_DIFFER] = "outputs_differ",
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
