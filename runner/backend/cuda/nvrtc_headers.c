/* NVRTC finds a header in memory by the name in the #include, and one name can mean different files
 * in different folders. So each #include is changed to name its file's full path. */
#include "backend/cuda/nvrtc_headers.h"

#include <string.h>

#include "backend/api/source.h"
#include "base/c_text.h"
#include "base/file.h"

static bool nvrtc_can_read(const char *path) {
    struct text saved = {0};
    struct error unused;
    file_read(path, &saved, &unused);
    const char *text = text_string(&saved);
    bool can = !string_starts(text, "\xef\xbb\xbf") && (strchr(text, '\n') || !strchr(text, '\r'));
    text_release(&saved);
    return can;
}

/* `folder` is searched first, unless it is NULL. Returns NULL for a header of the toolkit. */
static const char *find_header(const struct build *build, string_list options, const char *folder,
                               const char *name) {
    struct arena *arena = build->arena;
    const char *path = folder ? path_join(arena, folder, name) : "";
    for (size_t i = 0; i < options.count && !file_exists(path); i++) {
        const char *option = options.items[i];
        if (string_starts(option, "-I") || string_starts(option, "--include-path="))
            path = path_join(arena, option[1] == 'I' ? option + 2 : strchr(option, '=') + 1, name);
    }
    return file_exists(path) ? path_tidy(arena, path_join(arena, build->program->folder, path))
                             : NULL;
}

/* Adds each header that `text` includes to `names`. */
static const char *with_full_paths(const struct build *build, string_list options,
                                   const char *folder, const char *text, string_list *names) {
    struct text changed = {0};
    for (const char *next = text; *next; next = c_text_skip(next)) {
        const char *word = *next == '#' ? c_text_skip_blanks(next + 1) : "";
        const char *name = c_text_is(word, "include") ? c_text_skip_blanks(c_text_skip(word)) : "";
        size_t length = *name == '"' || *name == '<' ? strcspn(name + 1, "\">\n") : 0;
        const char *path = length ? find_header(build, options, *name == '"' ? folder : NULL,
                                                arena_copy(build->arena, name + 1, length))
                                  : NULL;
        if (!path || name < text || !name[1 + length])
            continue;
        text_format(&changed, "%.*s\"%s\"", (int)(name - text), text, path);
        text = name + length + 2;
        strings_add_once(build->arena, names, path);
    }
    text_add(&changed, text);
    return text_finish(&changed, build->arena);
}

struct nvrtc_headers nvrtc_headers_for(const struct build *build, string_list options,
                                       const char *source) {
    struct nvrtc_headers headers = {.source = source};
    bool can_read_all = true;
    for (size_t i = 1; i < build->program->files.count; i++)
        can_read_all &= nvrtc_can_read(build->program->files.items[i]);
    if (can_read_all)
        return headers;
    headers.source = with_full_paths(build, options, source_folder(build), source, &headers.names);
    for (size_t i = 0; i < headers.names.count; i++) {
        const char *path = headers.names.items[i];
        const char *text = with_full_paths(build, options, path_folder(build->arena, path),
                                           source_text(build->arena, path), &headers.names);
        LIST_ADD(build->arena, headers.texts, text);
    }
    return headers;
}
