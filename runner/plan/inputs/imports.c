#include "plan/inputs/imports.h"

#include <string.h>

#include "base/file.h"

static const char SEPARATORS[] = " \t\n\\,():;=";

/* Adds the files of a dotted name and of its packages. Returns the folder that the name means. */
static const char *add_module(struct arena *arena, const char *folder, const char *name,
                              string_list *paths) {
    string_list parts = string_split(arena, name, ".");
    EACH(part, parts) {
        folder = path_join(arena, folder, *part);
        strings_format(arena, paths, "%s.py", folder);
        LIST_ADD(arena, *paths, path_join(arena, folder, "__init__.py"));
    }
    return folder;
}

/* A statement goes on past a backslash, and inside brackets. */
static size_t statement_length(const char *text) {
    size_t length = strcspn(text, "(\n");
    while (text[length] == '\n' && length && text[length - 1] == '\\')
        length += 1 + strcspn(text + length + 1, "(\n");
    const char *keyword = memmem(text, length, "import", strlen("import"));
    return length + (keyword && text[length] == '(' ? strcspn(text + length, ")") : 0);
}

static void read_statement(struct arena *arena, string_list words, const char *root,
                           const char *folder, string_list *paths) {
    int keyword = strings_find(words, "import");
    if (keyword < 0)
        return;
    const char *start = root;
    if (keyword >= 2 && string_equal(words.items[keyword - 2], "from")) {
        const char *package = words.items[keyword - 1];
        start = *package == '.' ? folder : root;
        for (; string_starts(package, ".."); package++)
            start = path_join(arena, start, "..");
        start = add_module(arena, start, package, paths);
    }
    for (size_t i = (size_t)keyword + 1; i < words.count; i++)
        add_module(arena, start, words.items[i], paths);
}

/* A string in the line may name a file or a module that a function opens when it is called. */
static void read_strings(struct arena *arena, const char *line, const char *folder,
                         string_list *paths) {
    for (const char *open = line, *close;
         (open = strpbrk(open, "\"'")) && (close = strchr(open + 1, *open)); open = close + 1) {
        const char *name = arena_copy(arena, open + 1, (size_t)(close - open) - 1);
        name += strspn(name, "/");
        if (*path_name(name) == '.') /* such as .env, which is not for a results folder */
            continue;
        LIST_ADD(arena, *paths, name);
        LIST_ADD(arena, *paths, path_join(arena, folder, name));
        add_module(arena, folder, name, paths);
    }
}

string_list imports_candidates(struct arena *arena, const char *text, const char *root,
                               const char *folder) {
    string_list paths = {0};
    while (*text) {
        const char *statement = arena_copy(arena, text, statement_length(text));
        read_statement(arena, string_split(arena, statement, SEPARATORS), root, folder, &paths);
        read_strings(arena, arena_copy(arena, text, strcspn(text, "\n")), folder, &paths);
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return paths;
}

bool imports_text_has_name(struct arena *arena, const char *text, const char *name) {
    return strings_find(string_split(arena, text, SEPARATORS), name) >= 0;
}
