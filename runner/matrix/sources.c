/* Finds what a source includes by reading it. Too many files cost only a recompile, while one too
 * few would leave a stale binary in the cache, so every doubt is settled toward more. */
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "matrix/files.h"

struct scan {
    struct arena *arena;
    string_list folders;
    struct source_tree *tree;
    int open_ifs;
    string_list defined, undefined; /* by the source itself */
};

static void add_file(struct scan *scan, const char *path) {
    const char *resolved = file_exists(path) ? path_tidy(scan->arena, path) : NULL;
    if (resolved)
        strings_add_once(scan->arena, &scan->tree->files, resolved);
}

static void add_include(struct scan *scan, const char *folder, const char *name) {
    add_file(scan, path_join(scan->arena, folder, name));
    EACH(other, scan->folders)
        add_file(scan, path_join(scan->arena, *other, name));
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static const char *skip_word(const char *text) {
    while (char_in_identifier(*text))
        text++;
    return text;
}

/* `text` follows a '#'. A macro that holds a file's name counts too, for a computed #include. */
static void read_directive(struct scan *scan, const char *folder, const char *text) {
    bool is_include = string_starts(text, "include"), is_define = string_starts(text, "define");
    if (!is_include && !is_define)
        return;
    for (int words = is_define ? 2 : 1; words--;)
        text = skip_blanks(skip_word(text));
    if (*text == '"' || *text == '<')
        add_include(scan, folder, arena_copy(scan->arena, text + 1, strcspn(text + 1, "\">\n")));
    else
        scan->tree->has_hidden_inputs |= is_include;
}

/* `text` follows a '#' of the source itself. */
static void note_definition(struct scan *scan, const char *text) {
    scan->open_ifs += string_starts(text, "if") - string_starts(text, "endif");
    bool defines = string_starts(text, "define") && !scan->open_ifs;
    if (!defines && !string_starts(text, "undef"))
        return;
    const char *name = skip_blanks(skip_word(text));
    string_list *names = defines ? &scan->defined : &scan->undefined;
    LIST_ADD(scan->arena, *names, arena_copy(scan->arena, name, (size_t)(skip_word(name) - name)));
}

static void read_macro_use(struct scan *scan, const char *text, const char *macro,
                           string_list *names) {
    if (!string_starts(text, macro) || *(text = skip_blanks(text + strlen(macro))) != '(')
        return;
    const char *name = skip_blanks(text + 1), *end = skip_word(name);
    if (end > name)
        strings_add_once(scan->arena, names, arena_copy(scan->arena, name, (size_t)(end - name)));
}

/* The last character of the comment, string or quoted quote that starts at `text`, else `text`. */
static const char *skip_inert(const char *text) {
    if (string_starts(text, "//"))
        return text + strcspn(text, "\n") - 1;
    const char *end = string_starts(text, "/*") ? strstr(text + 2, "*/") : NULL;
    if (end)
        return end + 1;
    if (string_starts(text, "'\"'") || string_starts(text, "'\\\"'"))
        return strchr(text, '"') + 1;
    if (*text != '"')
        return text;
    for (end = text + 1; *end && *end != '"' && *end != '\n'; end++)
        end += *end == '\\' && end[1];
    return *end == '"' ? end : text;
}

static void read_source(struct scan *scan, const char *path, const char *text) {
    const char *folder = path_folder(scan->arena, path);
    bool is_source = path == scan->tree->files.items[0];
    for (; *text; text = skip_inert(text) + 1) {
        if (*text == '#' && is_source)
            note_definition(scan, skip_blanks(text + 1));
        if (*text == '#')
            read_directive(scan, folder, skip_blanks(text + 1));
        if (*text != 'K')
            continue;
        read_macro_use(scan, text, "KS_TABLE", &scan->tree->tables);
        read_macro_use(scan, text, "KS_STAGE", &scan->tree->staged);
    }
}

/* Include folders, and files that flags name: -include x.h, or a second source or an archive. */
static void read_flags(struct scan *scan, const char *folder, string_list flags) {
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter",
                                          "--include-path="};
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i], *equals = strrchr(flag, '=');
        for (size_t j = 0; j < COUNT_OF(options); j++) {
            if (!string_starts(flag, options[j]))
                continue;
            const char *name = skip_blanks(flag + strlen(options[j]));
            name = *name || i + 1 == flags.count ? name : flags.items[i + 1];
            LIST_ADD(scan->arena, scan->folders, path_join(scan->arena, folder, name));
        }
        add_file(scan, path_join(scan->arena, folder, equals ? equals + 1 : flag));
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        string_list paths = string_split(scan->arena, value ? value : "", ":");
        EACH(path, paths)
            LIST_ADD(scan->arena, scan->folders, path_join(scan->arena, folder, *path));
    }
}

static struct source_tree *scan_source(struct files *files, const char *path, string_list flags,
                                       struct location at, struct error *error) {
    struct scan scan = {files->arena, .tree = arena_new(files->arena, 1, sizeof *scan.tree)};
    const char *full = path_join(files->arena, files->folder, path);
    add_file(&scan, full);
    if (!scan.tree->files.count) {
        error_at(error, at, "there is no file '%s'", path);
        error_hint(error, "paths start from the experiment file's folder, so this is %s", full);
        return NULL;
    }
    LIST_ADD(scan.arena, scan.folders, path_folder(scan.arena, full));
    read_flags(&scan, files->folder, flags);
    for (size_t i = 0; i < scan.tree->files.count; i++) {
        struct text contents = {0};
        bool ok = file_read(scan.tree->files.items[i], &contents, error) ||
                  error_at(error, at, "%s", error->message);
        scan.tree->hash = hash_bytes(scan.tree->hash, contents.bytes, contents.length);
        if (encoding_normalize(&contents))
            read_source(&scan, scan.tree->files.items[i], text_string(&contents));
        else if (i == 0)
            ok = error_at(error, at, "%s is not text in UTF-8 or UTF-16", path);
        text_release(&contents);
        if (!ok)
            return NULL;
    }
    EACH(name, scan.defined)
        if (strings_find(scan.undefined, *name) < 0)
            LIST_ADD(scan.arena, scan.tree->fixed_macros, *name);
    return scan.tree;
}

const struct source_tree *files_source(struct files *files, const char *path, string_list flags,
                                       struct location at, struct error *error) {
    uint64_t key = hash_string(0, path);
    EACH(flag, flags)
        key = hash_string(key, *flag);
    size_t position;
    if (hash_index_find(&files->source_index, key, &position))
        return files->sources.items[position];
    struct source_tree *tree = scan_source(files, path, flags, at, error);
    if (tree) {
        hash_index_add(&files->source_index, key, files->sources.count);
        LIST_ADD(files->arena, files->sources, tree);
    }
    return tree;
}

static void add_once(struct hash_index *seen, const char *path, struct arena *arena,
                     string_list *paths) {
    if (hash_index_add(seen, hash_string(0, path), paths->count) == paths->count)
        LIST_ADD(arena, *paths, path);
}

string_list files_take_new(struct files *files, struct arena *arena) {
    string_list paths = {0};
    struct hash_index seen = {0};
    for (; files->sources_taken < files->sources.count; files->sources_taken++)
        EACH(path, files->sources.items[files->sources_taken]->files)
            add_once(&seen, *path, arena, &paths);
    for (; files->data_taken < files->data.count; files->data_taken++)
        add_once(&seen, files->data.items[files->data_taken].path, arena, &paths);
    hash_index_release(&seen);
    return paths;
}

void files_release(struct files *files) {
    hash_index_release(&files->source_index);
    hash_index_release(&files->data_index);
}
