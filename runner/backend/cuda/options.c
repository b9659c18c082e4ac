#include "backend/cuda/options.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/source.h"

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
                        number >= 90 && !*suffix ? "a" : "");
}

/* The value of an option that is written as NAME=VALUE or as two words, or NULL. `index` moves to
 * the option's last word. */
static const char *option_value(string_list flags, size_t *index, const char *name) {
    const char *flag = flags.items[*index];
    if (strncmp(flag, name, strlen(name)) != 0)
        return NULL;
    const char *rest = flag + strlen(name);
    return *rest == '='                         ? rest + 1
           : !*rest && *index + 1 < flags.count ? flags.items[++*index]
                                                : NULL;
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
        const char *flag = flags.items[i], *value = option_value(flags, &i, "-arch");
        value = value ? value : option_value(flags, &i, "--gpu-architecture");
        if (value)
            target = value;
        else
            LIST_ADD(build->arena, *options, flag);
    }
    /* Host code that is built for the CPU's device launches no kernel. */
    if (target || (!options_name_target(build->program) && build->device->backend == BACKEND_CUDA))
        LIST_ADD(
            build->arena, *options,
            target_option(build, target ? target : options_default_target(build), is_for_nvcc));
    LIST_ADD(build->arena, *options, arena_format(build->arena, "-I%s", source_folder(build)));
}
