#include "backend/api/mirror.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* Between a backslash and the end of its line NVRTC takes no blanks, which other compilers skip. */
bool mirror_read(const char *path, struct text *text, struct error *error) {
    if (!file_read_text(path, text, error))
        return false;
    size_t length = 0;
    for (const char *next = text_string(text); *next; next++) {
        text->bytes[length++] = *next;
        size_t blanks = *next == '\\' ? strspn(next + 1, " \t") : 0;
        next += next[1 + blanks] == '\n' ? blanks : 0;
    }
    text_truncate(text, length);
    return true;
}

void mirror_start_file(struct text *text, const char *name) {
    text_add(text, "\n#line 1 \"");
    for (; *name; name++)
        text_format(text, *name == '"' || *name == '\\' ? "\\%c" : "%c", *name);
    text_add(text, "\"\n");
}

/* Every compiler takes CRLF. What is not text, such as an archive that a flag names, is no source.
 */
static bool needs_copy(const char *path) {
    struct text saved = {0}, plain = {0};
    struct error unused;
    bool is_text = file_read(path, &saved, &unused) && mirror_read(path, &plain, &unused);
    size_t length = 0;
    for (size_t i = 0; i < saved.length; i++)
        if (!string_starts(saved.bytes + i, "\r\n"))
            saved.bytes[length++] = saved.bytes[i];
    text_truncate(&saved, length);
    bool differs = is_text && !string_equal(text_string(&saved), text_string(&plain));
    text_release(&saved);
    text_release(&plain);
    return differs;
}

static const char *place_of(const struct build *build, const char *path) {
    struct arena *arena = build->arena;
    return arena_format(arena, "%s/mirror%s", build->temporary,
                        path_normalize(arena, path_join(arena, build->program->folder, path)));
}

const char *mirror_path(const struct build *build, const char *path) {
    const char *place = place_of(build, path);
    return access(place, F_OK) == 0 ? place : path;
}

static bool copy(const struct build *build, const char *path, struct error *error) {
    const char *place = place_of(build, path);
    struct text plain = {0}, named = {0};
    struct error unused;
    bool is_text = mirror_read(path, &plain, &unused);
    mirror_start_file(
        &named, path_tidy(build->arena, path_join(build->arena, build->program->folder, path)));
    text_add(&named, text_string(&plain));
    bool ok = folder_create(path_folder(build->arena, place), error) &&
              (is_text ? file_write(place, named.bytes, named.length, error)
                       : file_copy(path, place, error));
    text_release(&plain);
    text_release(&named);
    return ok;
}

/* The real folders come last, for any include that the program's files lack. */
static string_list redirect_flags(const struct build *build) {
    static const char *const options[] = {"-I",       "-isystem",        "-iquote",
                                          "-include", "--include-path=", "--pre-include="};
    struct arena *arena = build->arena;
    string_list flags = build->program->flags, redirected = {0}, folders = {0};
    const char *own_folder = path_folder(arena, build->program->source);
    LIST_ADD(arena, folders, mirror_path(build, own_folder));
    LIST_ADD(arena, folders, own_folder);
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            if (!string_starts(flag, options[j]))
                continue;
            const char *path = flag + strlen(options[j]);
            path = *path || i + 1 == flags.count ? path + strspn(path, " ") : flags.items[++i];
            flag = arena_format(arena, "%s%s", options[j], mirror_path(build, path));
            if (!file_exists(path))
                LIST_ADD(arena, folders, path);
            break;
        }
        LIST_ADD(arena, redirected, flag);
    }
    EACH(folder, folders)
        LIST_ADD(arena, redirected, arena_format(arena, "-I%s", *folder));
    return redirected;
}

bool mirror_make(struct build *build, struct error *error) {
    string_list files = build->program->files;
    bool is_needed = false;
    for (size_t i = 1; i < files.count && !is_needed; i++)
        is_needed = needs_copy(files.items[i]);
    if (!is_needed)
        return true;
    EACH(path, files)
        if (!copy(build, *path, error))
            return false;
    struct program *program = arena_new(build->arena, 1, sizeof *program);
    *program = *build->program;
    program->flags = redirect_flags(build);
    build->program = program;
    return true;
}
