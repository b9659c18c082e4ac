#include "backend/api/diagnostic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/dependencies.h"
#include "backend/api/source.h"
#include "base/file.h"

bool diagnostic_parse(struct arena *arena, const char *message, struct diagnostic *diagnostic) {
    const char *file = message + (string_starts(message, "error: ") ? strlen("error: ") : 0);
    for (const char *mark = file; *(mark += strcspn(mark, ":(")); mark++) {
        char *end;
        unsigned long line = strtoul(mark + 1, &end, 10);
        if (!isdigit((unsigned char)mark[1]) || !string_starts(end, *mark == '(' ? "):" : ":"))
            continue;
        *diagnostic = (struct diagnostic){arena_copy(arena, file, (size_t)(mark - file)), line,
                                          end + strspn(end, "):0123456789 ")};
        return true;
    }
    return false;
}

/* The first line with one of these decides. A linker's last line says only that it failed. */
static const struct {
    const char *sign;
    enum status status;
} signs[] = {
    {"uses too much", STATUS_INVALID},
    {") exceeds limit (", STATUS_INVALID}, /* AMD's, of local memory or registers */
    {"cannot find -l", STATUS_SKIPPED},
    {"unable to find library -l", STATUS_SKIPPED},
    {"error:", STATUS_COMPILE_ERROR},
    {"error ", STATUS_COMPILE_ERROR},
    {"Error:", STATUS_COMPILE_ERROR},
    {"undefined reference", STATUS_COMPILE_ERROR},
    {"fatal ", STATUS_COMPILE_ERROR},
};

/* An indented line quotes the source. Words in a file's name or a warning's text do not count. */
static enum status status_of(struct arena *arena, const char *line) {
    struct diagnostic diagnostic = {.text = line};
    bool has_place = diagnostic_parse(arena, line, &diagnostic);
    const char *text = diagnostic.text;
    if (*line == ' ' || string_starts(line, "In file included from "))
        return STATUS_OK;
    if (has_place && !strstr(text, "local memory (") &&
        (string_starts(line, "error: ") || string_starts(text, "error") ||
         string_starts(text, "fatal error") || string_starts(text, "Error")))
        return STATUS_COMPILE_ERROR;
    if (string_starts(line, "warning") || string_starts(text, "warning") ||
        string_starts(text, "note:") || strstr(text, " warning"))
        return STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i].sign))
            return signs[i].status;
    return STATUS_OK;
}

/* GCC puts an error in a define's value at the define. Its last note has the line that uses it. */
static const char *place_at_use(struct arena *arena, const char *const *line,
                                const char *const *end) {
    struct diagnostic error, note;
    const char *message = *line;
    if (!diagnostic_parse(arena, message, &error) || !string_equal(error.file, SOURCE_PROLOGUE))
        return message;
    while (++line < end && status_of(arena, *line) == STATUS_OK && !strstr(*line, "warning: "))
        if (diagnostic_parse(arena, *line, &note) &&
            string_starts(note.text, "note: in expansion of macro"))
            message = arena_format(arena, "%s:%lu: %s", note.file, note.line, error.text);
    return message;
}

/* `message` without what runs from `start` to the end of the next `end`. */
static const char *without(struct arena *arena, const char *message, const char *start,
                           const char *end) {
    for (const char *from, *to;
         (from = strstr(message, start)) && (to = strstr(from + strlen(start), end));)
        message = arena_format(arena, "%.*s%s", (int)(from - message), message, to + strlen(end));
    return message;
}

/* The build's folder and PoCL's copy of the source are gone by the time that a reason is read. */
static const char *without_temporary_paths(const struct build *build, const char *message) {
    message = without(build->arena, message, " <Spelling=", ">");
    return without(build->arena, message, build->temporary, "/");
}

/* Compilers report a UTF-16 header as stray bytes. Unlike an object file or an archive, it has a
 * NUL among its first bytes. */
static bool is_utf16(const char *path) {
    struct file_view view;
    struct error unused;
    bool is = file_view_init(&view, path, &unused) && view.size >= 4 && memchr(view.bytes, 0, 4);
    file_view_release(&view);
    return is;
}

bool diagnostic_read(const struct build *build, const char *log, struct failure *failure) {
    struct arena *arena = build->arena;
    log = dependencies_remove(arena, log);
    string_list lines = string_split(arena, without_temporary_paths(build, log), "\r\n");
    EACH(line, lines) {
        enum status status = status_of(arena, *line);
        if (status == STATUS_OK)
            continue;
        EACH(path, build->program->files)
            if (strstr(*line, path_name(*path)) && is_utf16(*path))
                return failure_set(failure, status, "%s is not UTF-8 text; save it as UTF-8",
                                   *path);
        const char *message = place_at_use(arena, line, lines.items + lines.count);
        struct diagnostic error;
        if (!diagnostic_parse(arena, message, &error) || !string_equal(error.file, SOURCE_EPILOGUE))
            return failure_set(failure, status, "%s", message);
        source_lacks_kernel(build, failure);
        failure_explain(failure, ", or several (%s)", error.text);
        return false;
    }
    return failure_set(failure, STATUS_COMPILE_ERROR, "the compiler failed: %s",
                       lines.count ? lines.items[0] : "it gave no message");
}

bool diagnostic_fail(const struct build *build, const char *log, struct failure *failure) {
    fprintf(stderr, "%s\n", dependencies_remove(build->arena, log));
    return diagnostic_read(build, log, failure);
}
