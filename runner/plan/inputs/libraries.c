#include "plan/inputs/libraries.h"

#include <string.h>

#include "base/elf.h"

struct library_finder {
    struct arena *arena;
    const char *folder;
    string_list found, places; /* as spelled, and as normalized */
};

static void add(struct library_finder *finder, const char *path) {
    struct arena *arena = finder->arena;
    const char *place = path_normalize(arena, path_join(arena, finder->folder, path));
    if (*path == '/' || !file_exists(path_join(arena, finder->folder, path)) ||
        strings_find(finder->places, place) >= 0)
        return;
    LIST_ADD(arena, finder->places, place);
    LIST_ADD(arena, finder->found, path);
}

static void add_from_each(struct library_finder *finder, string_list folders, const char *name) {
    EACH(folder, folders)
        add(finder, path_join(finder->arena, *folder, name));
}

/* The loader asks for a library by the name inside it, such as libx.so.1. */
static void add_needed(struct library_finder *finder, const char *library,
                       string_list link_folders) {
    struct arena *arena = finder->arena;
    struct file_view view;
    struct error unused;
    file_view_init(&view, path_join(arena, finder->folder, library), &unused);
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
        add_from_each(finder, folders, *name);
        add_from_each(finder, link_folders, *name);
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
    struct library_finder finder = {arena, .folder = folder};
    string_list folders = {0}, names = {0};
    EACH(flag, program->flags)
        read_argument(arena, *flag, &folders, &names);
    EACH(lib, program->libs) {
        add(&finder, arena_string(arena, *lib));
        read_argument(arena, **lib == '-' ? *lib : arena_format(arena, "-l%s", *lib), &folders,
                      &names);
    }
    EACH(name, names) {
        if (**name == ':')
            add_from_each(&finder, folders, *name + 1);
        add_from_each(&finder, folders, arena_format(arena, "lib%s.so", *name));
        add_from_each(&finder, folders, arena_format(arena, "lib%s.a", *name));
    }
    for (size_t i = 0; i < finder.found.count; i++)
        add_needed(&finder, finder.found.items[i], folders);
    return finder.found;
}
