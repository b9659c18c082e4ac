#include "plan/inputs/libraries.h"

#include <string.h>

#include "base/elf.h"

struct finding {
    struct arena *arena;
    const char *folder;
    string_list found, places; /* as spelled, and as normalized */
};

static void add(struct finding *finding, const char *path) {
    struct arena *arena = finding->arena;
    const char *place = path_normalize(arena, path_join(arena, finding->folder, path));
    if (*path == '/' || !file_exists(path_join(arena, finding->folder, path)) ||
        strings_find(finding->places, place) >= 0)
        return;
    LIST_ADD(arena, finding->places, place);
    LIST_ADD(arena, finding->found, path);
}

static void add_from_each(struct finding *finding, string_list folders, const char *name) {
    EACH(folder, folders)
        add(finding, path_join(finding->arena, *folder, name));
}

/* The loader asks for a library by the name inside it, such as libx.so.1. */
static void add_needed(struct finding *finding, const char *library, string_list link_folders) {
    struct arena *arena = finding->arena;
    struct file_view view;
    struct error unused;
    file_view_init(&view, path_join(arena, finding->folder, library), &unused);
    const char *origin = path_folder(arena, library);
    string_list names = {0}, run_paths = {0}, folders = {0};
    elf_dynamic_strings(arena, view, DT_SONAME, &names);
    elf_dynamic_strings(arena, view, DT_NEEDED, &names);
    elf_dynamic_strings(arena, view, DT_RUNPATH, &run_paths);
    elf_dynamic_strings(arena, view, DT_RPATH, &run_paths);
    file_view_release(&view);
    run_paths = string_split(arena, strings_join(arena, run_paths, ":"), ":");
    LIST_ADD(arena, folders, origin);
    EACH(path, run_paths)
        if (string_starts(*path, "$ORIGIN/") || string_starts(*path, "${ORIGIN}/"))
            LIST_ADD(arena, folders, path_join(arena, origin, strchr(*path, '/') + 1));
    EACH(name, names) {
        add_from_each(finding, folders, *name);
        add_from_each(finding, link_folders, *name);
    }
}

static void read_argument(struct arena *arena, const char *argument, string_list *folders,
                          string_list *names) {
    if (string_starts(argument, "-L"))
        LIST_ADD(arena, *folders, argument + 2);
    if (string_starts(argument, "-l"))
        LIST_ADD(arena, *names, argument + 2);
}

string_list libraries_find(struct arena *arena, const char *folder, const struct program *program) {
    struct finding finding = {arena, .folder = folder};
    string_list folders = {0}, names = {0};
    EACH(flag, program->flags)
        read_argument(arena, *flag, &folders, &names);
    EACH(lib, program->libs) {
        add(&finding, arena_string(arena, *lib));
        read_argument(arena, **lib == '-' ? *lib : arena_format(arena, "-l%s", *lib), &folders,
                      &names);
    }
    EACH(name, names) {
        if (**name == ':')
            add_from_each(&finding, folders, *name + 1);
        add_from_each(&finding, folders, arena_format(arena, "lib%s.so", *name));
        add_from_each(&finding, folders, arena_format(arena, "lib%s.a", *name));
    }
    for (size_t i = 0; i < finding.found.count; i++)
        add_needed(&finding, finding.found.items[i], folders);
    return finding.found;
}
