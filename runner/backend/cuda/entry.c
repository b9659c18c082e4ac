/* A device variable would not do as a probe. One that holds a kernel's address changes how the
 * kernel is optimised, and any other moves the addresses of the source's own variables. */
#include "backend/cuda/entry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/source.h"
#include "backend/cuda/cubin.h"

void entry_add_probe(const struct program *program, bool for_host, struct text *text) {
    if (!program->kernel)
        return;
    text_format(text, "typedef ks_signature_of<decltype(&%s)>::ks_codes ks_parameters;\n",
                program->kernel);
    text_format(text, "template <class> %svoid ks_signature();\n", for_host ? "" : "__global__ ");
    if (for_host) /* this also makes nvcc emit a template kernel */
        text_format(text,
                    "extern \"C\" { void *ks_entry = (void *)&%s, "
                    "*ks_probe = (void *)&" ENTRY_SIGNATURE "; }\n",
                    program->kernel);
}

/* A symbol spells an unsigned long as Lm, its digits, and E. */
bool entry_read_signature(const char *symbol, struct binary *binary, struct failure *failure) {
    const char *next = strstr(symbol, "ks_code_list");
    if (!next)
        return failure_set(failure, STATUS_COMPILE_ERROR,
                           "the compiler dropped the kernel's signature");
    while ((next = strstr(next, "Lm"))) {
        unsigned long code = strtoul(next += strlen("Lm"), NULL, 10);
        LIST_ADD(&binary->arena, binary->parameters,
                 (struct parameter){(enum parameter_kind)(code & 255), .size = code >> 8});
    }
    return true;
}

/* The symbol in a line such as `void *ks_entry = ((void *)__device_stub__Z1kPf);`, or "". */
static const char *initial_value(struct arena *arena, const char *text, const char *variable) {
    const char *line = strstr(text, arena_format(arena, "*%s = ", variable));
    const char *symbol =
        line ? strstr(arena_copy(arena, line, strcspn(line, ";")), "_Z") : (const char *)NULL;
    return symbol ? arena_copy(arena, symbol, strcspn(symbol, ")")) : "";
}

/* The host's symbol of a kernel is always mangled. The device's is not if the kernel is extern "C",
 * and has a prefix if the kernel is static and its code relocatable. */
static const char *kernel_of_host_symbol(struct arena *arena, string_list kernels,
                                         const char *host) {
    const char *found = NULL, *first = NULL;
    EACH(kernel, kernels) {
        if (string_equal(*kernel, host) ||
            (*host && string_starts(*kernel, "__nv_static_") && string_ends(*kernel, host)))
            return *kernel;
        const char *place = strstr(host, arena_format(arena, "%zu%s", strlen(*kernel), *kernel));
        if (place && (!first || place < first)) {
            first = place;
            found = *kernel;
        }
    }
    return found;
}

bool entry_read_from_nvcc(const struct build *build, struct binary *binary,
                          struct failure *failure) {
    struct arena *arena = build->arena;
    string_list names = folder_list(arena, build->temporary);
    const char *host = "";
    EACH(name, names)
        if (string_ends(*name, ".cudafe1.c"))
            host = source_text(arena, path_join(arena, build->temporary, *name));
    if (!entry_read_signature(initial_value(arena, host, "ks_probe"), binary, failure))
        return false;
    const char *entry = kernel_of_host_symbol(arena, cubin_read(arena, binary).kernels,
                                              initial_value(arena, host, "ks_entry"));
    binary->entry = arena_string(&binary->arena, entry ? entry : "");
    return entry || source_lacks_kernel(build, failure);
}

/* Whether a mangled symbol is that of a function with this name, such as `outer::scale`. */
static bool has_name(struct arena *arena, const char *symbol, const char *name) {
    string_list parts = string_split(arena, name, ":");
    const char *start = parts.count > 1 ? "_ZN" : "_Z";
    EACH(part, parts)
        start = arena_format(arena, "%s%zu%s", start, strlen(*part), *part);
    return parts.count && string_starts(symbol, start) &&
           (parts.count == 1 || !isdigit((unsigned char)symbol[strlen(start)]));
}

static string_list kernels_named(struct arena *arena, string_list kernels, const char *name) {
    string_list found = {0};
    bool is_symbol = strings_find(kernels, name) >= 0;
    EACH(kernel, kernels)
        if (is_symbol ? string_equal(*kernel, name) : has_name(arena, *kernel, name))
            LIST_ADD(arena, found, *kernel);
    return found;
}

bool entry_read_from_cubin(const struct build *build, struct binary *binary,
                           struct failure *failure) {
    struct arena *arena = build->arena;
    const struct program *program = build->program;
    struct cubin cubin = cubin_read(arena, binary);
    if (!cubin.sections.count)
        return failure_set(failure, STATUS_COMPILE_ERROR,
                           "%s is not a whole cubin; make one with nvcc -cubin", program->source);
    string_list found = kernels_named(arena, cubin.kernels, program->kernel);
    if (found.count > 1)
        return failure_set(failure, STATUS_COMPILE_ERROR,
                           "%s has several kernels named '%s'; name one of %s", program->source,
                           program->kernel, strings_join(arena, found, ", "));
    if (!found.count) {
        source_lacks_kernel(build, failure);
        failure_explain(failure, "; it has %s",
                        cubin.kernels.count ? strings_join(arena, cubin.kernels, ", ") : "none");
        return false;
    }
    binary->entry = arena_string(&binary->arena, found.items[0]);
    index_list sizes = cubin_kernel(arena, &cubin, binary->entry).parameter_bytes;
    EACH(size, sizes)
        LIST_ADD(&binary->arena, binary->parameters,
                 (struct parameter){PARAMETER_BYTES, .size = *size});
    return true;
}
