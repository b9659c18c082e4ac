#include "backend/api/dependencies.h"

#include <string.h>

#include "backend/api/source.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/process.h"

static const char RULE[] = DEPENDENCY_TARGET ":";

bool dependencies_include_libraries(const struct program *program) {
    bool found = false;
    if (!program->is_host_code)
        return false;
    EACH(lib, program->libs)
        found |= !string_equal(*lib, "m");
    EACH(flag, program->flags)
        found |= string_starts(*flag, "-Wl,") || string_starts(*flag, "-Xlinker") ||
                 (string_starts(*flag, "-l") && !string_equal(*flag, "-lm"));
    return found;
}

/* The compilers' own temporary files are gone by now. */
static void add(const struct build *build, const char *path, struct hash_index *seen,
                struct binary *binary) {
    size_t count = seen->count;
    if (hash_index_add(seen, hash_string(0, path), count) == count &&
        !string_starts(path, build->temporary) && file_exists(path))
        LIST_ADD(&binary->arena, binary->dependencies,
                 (struct dependency){.path = arena_string(&binary->arena, path)});
}

/* A rule of make's goes on after a backslash. */
static const char *end_of_rule(const char *text) {
    while (*text && *text != '\n')
        text += string_starts(text, "\\\n") ? 2 : 1;
    return text;
}

static const char *read_path(struct arena *arena, const char **text) {
    struct text path = {0};
    for (; **text && !strchr(" \n", **text) && !string_starts(*text, "\\\n"); ++*text) {
        *text += string_starts(*text, "\\ ") || string_starts(*text, "\\#") ||
                 string_starts(*text, "$$");
        text_add_char(&path, **text);
    }
    return text_finish(&path, arena);
}

void dependencies_read(const struct build *build, const char *log, struct binary *binary) {
    struct hash_index seen = {0};
    for (const char *text = log; (text = strstr(text, RULE));) {
        const char *end = end_of_rule(text);
        for (text += strlen(RULE); text < end; text += text < end)
            add(build, read_path(build->arena, &text), &seen, binary);
    }
    /* A linker traces one file in each line. */
    string_list lines = string_split(build->arena, dependencies_remove(build->arena, log), "\n");
    EACH(line, lines)
        add(build, *line, &seen, binary);
    hash_index_release(&seen);
}

const char *dependencies_remove(struct arena *arena, const char *log) {
    struct text rest = {0};
    for (const char *rule; (rule = strstr(log, RULE)); log += *log == '\n') {
        text_add_bytes(&rest, log, (size_t)(rule - log));
        log = end_of_rule(rule);
    }
    text_add(&rest, log);
    return text_finish(&rest, arena);
}

void dependencies_ask_host(const struct build *build, const struct text *text,
                           const char *predefined, struct binary *binary) {
    struct arena *arena = build->arena;
    const char *path = path_join(arena, build->temporary, "includes.c");
    struct error unused;
    if (!build->program->has_hidden_inputs || !file_write(path, text->bytes, text->length, &unused))
        return;
    string_list command = string_split(arena, "cc -M -MG -nostdinc -MT " DEPENDENCY_TARGET, " ");
    LIST_ADD(arena, command, path);
    LIST_ADD(arena, command, predefined);
    LIST_ADD(arena, command, arena_format(arena, "-I%s", source_folder(build)));
    EACH(flag, build->program->flags)
        if (string_starts(*flag, "-I") || string_starts(*flag, "-D"))
            LIST_ADD(arena, command, *flag);
    struct text log = {0};
    process_run(command, NULL, &log);
    dependencies_read(build, text_finish(&log, arena), binary);
}
