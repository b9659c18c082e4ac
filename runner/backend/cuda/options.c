#include "backend/cuda/options.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/source.h"
#include "backend/cuda/toolkit.h"

bool options_name_target(const struct program *program) {
    static const char *const names[] = {"-arch", "--gpu-architecture", "-gencode",
                                        "--generate-code"};
    EACH(flag, program->flags)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (string_starts(*flag, names[i]) && strchr("=", (*flag)[strlen(names[i])]))
                return true;
    return false;
}

const char *options_default_target(const struct build *build) {
    char *suffix;
    unsigned long number = strtoul(build->device->target + strlen("sm_"), &suffix, 10);
    return arena_format(build->arena, "%s%s", build->device->target,
                        number >= 90 && !*suffix && toolkit_version() / 1000 != 11 ? "a" : "");
}

/* What follows an option that names the target, or NULL for any other flag. It is "=VALUE", or
 * empty if the value is the next word. */
static const char *after_target_option(const char *flag) {
    static const char *const names[] = {"-arch", "--gpu-architecture"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_starts(flag, names[i]) && strchr("=", flag[strlen(names[i])]))
            return flag + strlen(names[i]);
    return NULL;
}

/* Given -arch=sm_90a, nvcc would also build for plain sm_90, which refuses wgmma. */
static const char *target_option(const struct build *build, const char *target, bool is_for_nvcc) {
    if (!is_for_nvcc || !string_starts(target, "sm_") || !string_ends(target, "a"))
        return arena_format(build->arena, "-arch=%s", target);
    return arena_format(build->arena, "-gencode=arch=compute_%s,code=%s", target + strlen("sm_"),
                        target);
}

void options_add(const struct build *build, bool is_for_nvcc, string_list *options) {
    string_list flags = build->program->flags;
    const char *target = NULL;
    for (size_t i = 0; i < flags.count; i++) {
        const char *rest = after_target_option(flags.items[i]);
        if (rest && *rest)
            target = rest + 1;
        else if (rest && i + 1 < flags.count)
            target = flags.items[++i];
        else
            LIST_ADD(build->arena, *options, flags.items[i]);
    }
    /* Host code that is built for the CPU's device launches no kernel. */
    if (target || (!options_name_target(build->program) && build->device->backend == BACKEND_CUDA))
        LIST_ADD(
            build->arena, *options,
            target_option(build, target ? target : options_default_target(build), is_for_nvcc));
    LIST_ADD(build->arena, *options, arena_format(build->arena, "-I%s", source_folder(build)));
}
