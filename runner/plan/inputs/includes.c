#include "plan/inputs/includes.h"

#include <stdlib.h>
#include <string.h>

#include "backend/registry.h"
#include "base/c_text.h"
#include "base/file.h"
#include "plan/inputs/imports.h"

struct scan {
    struct arena *arena;
    const char *folder;   /* that relative paths start from */
    string_list searched; /* folders */
    string_list computed; /* the names that an #include through a macro may have */

    const struct language *language;
    size_t source_count;    /* the tree's first files: the source, and those joined to it */
    struct hash_index seen; /* files */
    struct source_tree *tree;
    const char *stem; /* of the source */
    int open_ifs;
    string_list defined, undefined; /* by the source itself */
};

/* Two paths that normalize alike may still lead to two files, through a link. */
static void add_file(struct scan *scan, const char *path) {
    struct arena arena = {0};
    const char *full = path_join(&arena, scan->folder, path);
    string_list *files = &scan->tree->files;
    if (file_exists(full)) {
        uint64_t key =
            hash_string(hash_string(0, path_normalize(&arena, full)), path_resolve(&arena, full));
        if (hash_index_add(&scan->seen, key, files->count) == files->count)
            LIST_ADD(scan->arena, *files, arena_string(scan->arena, path));
    }
    arena_release(&arena);
}

static void add_include(struct scan *scan, const char *folder, const char *name) {
    struct arena arena = {0};
    add_file(scan, path_join(&arena, folder, name));
    EACH(other, scan->searched)
        add_file(scan, path_join(&arena, *other, name));
    arena_release(&arena);
}

/* Without its quotes or angle brackets. */
static const char *name_at(struct scan *scan, const char *text) {
    text += *text == '"' || *text == '<';
    return arena_copy(scan->arena, text, strcspn(text, "\">\n"));
}

static const char *next_word(const char *text) {
    return c_text_skip_blanks(char_in_identifier(*text) ? c_text_skip(text) : text);
}

static const char *word_at(struct scan *scan, const char *text) {
    return arena_copy(scan->arena, text,
                      char_in_identifier(*text) ? (size_t)(c_text_skip(text) - text) : 0);
}

/* `text` follows a '#'. A macro that holds a file's name counts too, for a computed #include. */
static void read_directive(struct scan *scan, const char *folder, const char *text) {
    bool is_include = c_text_is(text, "include") || c_text_is(text, "include_next") ||
                      c_text_is(text, "import") || c_text_is(text, "embed");
    if (!is_include && !c_text_is(text, "define"))
        return;
    text = next_word(is_include ? text : next_word(text));
    if (*text == '"' || *text == '<') {
        add_include(scan, folder, name_at(scan, text));
        if (!is_include)
            strings_add_once(scan->arena, &scan->computed, name_at(scan, text));
    } else if (is_include) {
        scan->tree->has_computed_include = true;
        EACH(name, scan->computed)
            add_include(scan, folder, *name);
    }
}

/* `text` follows a '#' of the source itself. */
static void note_definition(struct scan *scan, const char *text) {
    scan->open_ifs += string_starts(text, "if") - string_starts(text, "endif");
    bool defines = c_text_is(text, "define") && !scan->open_ifs;
    string_list *names = defines ? &scan->defined : &scan->undefined;
    if (defines || c_text_is(text, "undef"))
        LIST_ADD(scan->arena, *names, word_at(scan, next_word(text)));
}

/* What follows `macro` and its bracket, or "" if `text` is no use of it. */
static const char *argument_of(const char *text, const char *macro) {
    return c_text_is(text, macro) && *(text = next_word(text)) == '(' ? c_text_skip_blanks(text + 1)
                                                                      : "";
}

static void note_argument(struct scan *scan, const char *argument, string_list *names) {
    if (char_in_identifier(*argument))
        strings_add_once(scan->arena, names, word_at(scan, argument));
}

/* No compiler lists a file that inline assembly takes in with .incbin. */
static void read_string(struct scan *scan, const char *text) {
    static const char start[] = ".incbin \\\"";
    const char *name = memmem(text, (size_t)(c_text_skip(text) - text), start, strlen(start));
    if (!name)
        return;
    name += strlen(start);
    add_include(scan, ".", arena_copy(scan->arena, name, strcspn(name, "\\\n")));
}

static void read_source(struct scan *scan, const char *path, bool is_source, const char *text) {
    const char *folder = path_folder(scan->arena, path);
    for (; *text; text = c_text_skip(text)) {
        if (*text == '#' && is_source)
            note_definition(scan, c_text_skip_blanks(text + 1));
        if (*text == '#')
            read_directive(scan, folder, c_text_skip_blanks(text + 1));
        if (*text == '_' && *argument_of(text, "__has_include"))
            add_include(scan, folder, name_at(scan, argument_of(text, "__has_include")));
        if (*text == '"')
            read_string(scan, text);
        if (c_text_is(text, scan->stem) && strchr("(),\n", *c_text_skip_blanks(c_text_skip(text))))
            scan->tree->may_define_stem = true;
        if (*text != 'K')
            continue;
        scan->tree->uses_block |= c_text_is(text, "KS_BLOCK_X") || c_text_is(text, "KS_BLOCK_Y") ||
                                  c_text_is(text, "KS_BLOCK_Z");
        note_argument(scan, argument_of(text, "KS_TABLE"), &scan->tree->tables);
        note_argument(scan, argument_of(text, "KS_STAGE"), &scan->tree->staged);
    }
}

static void read_python(struct scan *scan, const char *path, const char *text) {
    struct arena arena = {0};
    string_list candidates =
        imports_candidates(&arena, text, scan->searched.items[0], path_folder(&arena, path));
    EACH(candidate, candidates)
        add_file(scan, *candidate);
    scan->tree->may_define_stem |= imports_text_has_name(&arena, text, scan->stem);
    arena_release(&arena);
}

static void add_words(struct scan *scan, string_list *words, const char *text,
                      const char *separators) {
    string_list more = string_split(scan->arena, text ? text : "", separators);
    EACH(word, more)
        LIST_ADD(scan->arena, *words, *word);
}

/* The flags, and those that reach a compiler inside one of them or through the environment. */
static string_list all_flags(struct scan *scan, string_list flags) {
    static const char *const variables[] = {"CC", "CXX", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                            "POCL_EXTRA_BUILD_FLAGS"};
    string_list all = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        add_words(scan, &all, value ? strchr(value, *value == '-' ? '-' : ' ') : NULL, " ");
    }
    EACH(flag, flags) {
        struct text contents = {0};
        struct error unused;
        LIST_ADD(scan->arena, all, *flag + (**flag == '@'));
        if (**flag == '@')
            file_read(path_join(scan->arena, scan->folder, *flag + 1), &contents, &unused);
        add_words(scan, &all, text_finish(&contents, scan->arena), " \t\r\n");
        if (strchr(*flag, ',') || string_starts(*flag, "-Xcompiler="))
            add_words(scan, &all, *flag, ",=");
    }
    return all;
}

/* The value of one of `options`, or "" if the flag at `position` is none of them. */
static const char *option_value(string_list flags, size_t position, string_list options) {
    const char *flag = flags.items[position];
    EACH(option, options) {
        if (!string_starts(flag, *option))
            continue;
        const char *value = flag + strlen(*option);
        return *value || position + 1 == flags.count ? value + (*value == '=')
                                                     : flags.items[position + 1];
    }
    return "";
}

/* Include folders, and files that flags name: -include x.h, or a second source or an archive. */
static void read_flags(struct scan *scan, string_list flags) {
    static const char *const folder_options[] = {
        "-I", "-isystem", "-iquote", "-idirafter", "--include-path", "--include-directory"};
    static const char *const file_options[] = {"-include", "-imacros", "--pre-include",
                                               "--include"};
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add_words(scan, &scan->searched, getenv(variables[i]), ":");
    for (size_t i = 0; i < flags.count; i++) {
        const char *folder = option_value(flags, i, STRINGS(folder_options));
        if (*folder)
            LIST_ADD(scan->arena, scan->searched, folder);
    }
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i], *equals = strrchr(flag, '='),
                   *included = option_value(flags, i, STRINGS(file_options));
        if (*included)
            add_include(scan, ".", included);
        add_file(scan, equals ? equals + 1 : flag);
        if (equals && string_starts(flag, "-D"))
            LIST_ADD(scan->arena, scan->computed, name_at(scan, equals + 1));
    }
}

/* A backslash joins two lines, even inside a word. */
static void join_lines(struct text *text) {
    size_t length = 0;
    for (const char *next = text_string(text); *next; next++) {
        const char *end = *next == '\\' ? next + 1 + strspn(next + 1, " \t") : "";
        if (*end == '\n')
            next = end;
        else
            text->bytes[length++] = *next;
    }
    text_truncate(text, length);
}

static bool read_file(struct scan *scan, size_t position, struct error *error) {
    const char *path = scan->tree->files.items[position];
    struct text contents = {0};
    bool ok = file_read(path_join(scan->arena, scan->folder, path), &contents, error);
    bool is_source = position < scan->source_count;
    bool is_text = strlen(text_string(&contents)) == contents.length;
    scan->tree->hash = hash_bytes(scan->tree->hash, contents.bytes, contents.length);
    if (is_text && scan->language->is_interpreted) {
        text_normalize(&contents);
        read_python(scan, path, string_ends(path, ".py") ? text_string(&contents) : "");
    } else if (is_text && !scan->language->is_compiled) {
        text_normalize(&contents);
        join_lines(&contents);
        const char *text = text_string(&contents);
        read_source(scan, path, is_source,
                    is_source && scan->language->may_be_raw_strings
                        ? c_text_unwrap(scan->arena, text)
                        : text);
    } else if (!is_text && is_source &&
               !string_equal(path_extension(path), scan->language->binary_extension)) {
        ok = error_set(error, "%s is not text; save it as UTF-8", path);
    }
    text_release(&contents);
    return ok;
}

static bool add_source(struct scan *scan, const char *path, struct error *error) {
    add_file(scan, path);
    scan->source_count = scan->tree->files.count;
    return file_exists(path_join(scan->arena, scan->folder, path)) ||
           error_set(error, "there is no file '%s'", path);
}

bool includes_scan(struct arena *arena, const char *folder, const struct program *program,
                   struct source_tree *tree, struct error *error) {
    struct scan scan = {arena, folder, .language = languages[program->language], .tree = tree,
                        .stem = path_stem(arena, program->source)};
    tree->may_define_stem = scan.language->is_compiled;
    bool ok = add_source(&scan, program->source, error);
    EACH(path, program->joined)
        ok = ok && add_source(&scan, *path, error);
    LIST_ADD(arena, scan.searched, path_folder(arena, program->source));
    LIST_ADD(arena, scan.searched, "."); /* as OpenCL drivers do */
    EACH(define, program->defines)
        if (define->value.kind == VALUE_WORD)
            LIST_ADD(arena, scan.computed, name_at(&scan, define->value.word));
    if (!scan.language->is_interpreted)
        read_flags(&scan, all_flags(&scan, program->flags));
    for (size_t i = 0; ok && i < tree->files.count; i++)
        ok = read_file(&scan, i, error);
    EACH(name, scan.defined)
        if (strings_find(scan.undefined, *name) < 0)
            LIST_ADD(arena, tree->fixed_macros, *name);
    hash_index_release(&scan.seen);
    return ok;
}
