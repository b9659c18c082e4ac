#include "backend/api/host_call.h"

#include <dlfcn.h>
#include <string.h>

#include "base/file.h"

string_list call_cpp_headers(void) {
    static const char *const files[] = {"backend/api/embedded/signature.hpp",
                                        "backend/api/embedded/call.hpp"};
    return STRINGS(files);
}

void call_add_cpp_entry(const char *function, struct text *text) {
    text_format(text,
                "#pragma GCC visibility push(default)\n"
                "extern \"C\" {\n"
                "long " CALL_ENTRY "(void *const *);\n"
                "long " CALL_ENTRY "(void *const *ks_values) { return ks_apply(&%s, ks_values); }\n"
                "void " TIMED_ENTRY "(void *const *);\n"
                "void " TIMED_ENTRY "(void *const *ks_values) { ks_apply(&%s, ks_values); }\n"
                "ks_signature_of<decltype(&%s)> ks_signature{};\n"
                "}\n"
                "#pragma GCC visibility pop\n",
                function, function, function);
}

static void add_run_paths(struct arena *arena, string_list arguments, const char *search,
                          string_list *command) {
    EACH(each, arguments) {
        const char *folder = string_starts(*each, "-L") ? path_resolve(arena, *each + 2) : NULL;
        if (folder)
            LIST_ADD(arena, *command, arena_format(arena, "%s%s", search, folder));
    }
}

void call_add_libraries(const struct build *build, const char *search, string_list *command) {
    struct arena *arena = build->arena;
    add_run_paths(arena, build->program->flags, search, command);
    add_run_paths(arena, build->program->libs, search, command);
    EACH(lib, build->program->libs) {
        const char *file = file_exists(*lib) ? path_resolve(arena, *lib) : NULL;
        LIST_ADD(arena, *command,
                 file           ? file
                 : **lib == '-' ? *lib
                                : arena_format(arena, "-l%s", *lib));
    }
}

bool host_library_init(struct host_library *library, const char *path, struct failure *failure) {
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    fegetenv(&library->environment);
    fesetenv(FE_DFL_ENV);
    library->entry = library->handle ? dlsym(library->handle, CALL_ENTRY) : NULL;
    library->timed_entry = library->entry ? dlsym(library->handle, TIMED_ENTRY) : NULL;
    if (library->timed_entry)
        return true;
    const char *cause = dlerror();
    cause = !cause ? "" : string_starts(cause, path) ? cause + strlen(path) + 2 : cause;
    return failure_set(failure,
                       strstr(cause, "cannot open shared") ? STATUS_SKIPPED : STATUS_COMPILE_ERROR,
                       "the kernel does not load: %s", cause);
}

unsigned char *host_address(const struct op_binding *binding, const struct argument *argument) {
    const struct memory *memory = binding->memories[argument->buffer];
    return memory->host ? memory->host + memory->front + argument->offset : NULL;
}

void host_copy(unsigned char *to, const unsigned char *from, const struct region *region) {
    for (size_t row = 0; row < region->height; row++)
        memcpy(to + row * region->to_pitch, from + row * region->from_pitch, region->width);
}
