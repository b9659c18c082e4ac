#include "backend/api/source.h"

#include <string.h>
#include <sys/stat.h>

#include "backend/api/dependencies.h"
#include "backend/api/diagnostic.h"
#include "base/c_text.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/process.h"

static const char LINE_DIRECTIVE[] = "#line 1 \"";

/* Adds a #line directive, so that messages about what follows have that file's name. */
static void start_file(struct text *text, const char *name) {
    text_format(text, "\n%s", LINE_DIRECTIVE);
    for (; *name; name++)
        text_format(text, *name == '"' || *name == '\\' ? "\\%c" : "%c", *name);
    text_add(text, "\"\n");
}

static void add_table(struct text *text, const struct language *language,
                      const struct source_table *table) {
    const char *name = table->name;
    text_format(text, "#define KS_PLACEMENT_%s ks_%s\n", name, placement_names[table->placement]);
    text_format(text, "#define KS_TYPE_%s %s\n", name, language->type_spellings[table->type]);
    text_format(text, "#define KS_SIZE_%s %zu\n", name, dtypes[table->type].size);
    text_format(text, "#define KS_COUNT_%s %zu\n", name, table->count);
    text_format(text, "KS_DECLARE(%s)\n", name);
}

static void add_define(struct text *text, const struct language *language, struct define define) {
    if (define.value.kind == VALUE_WORD)
        define.value.word = language_spell(language, define.value.word);
    text_format(text, "#define %s ", define.name);
    value_print_code(text, define.value);
    text_add_char(text, '\n');
}

const char *source_text(struct arena *arena, const char *path) {
    struct text text = {0};
    struct error unused;
    file_read(path, &text, &unused);
    text_normalize(&text);
    return text_finish(&text, arena);
}

static void add_file(const struct build *build, const char *path, struct text *text) {
    const char *code =
        build->program->is_embedded ? embedded_text(path) : source_text(build->arena, path);
    start_file(text, path);
    text_add(text, build->language->may_be_raw_strings ? c_text_unwrap(build->arena, code) : code);
    text_add_char(text, '\n'); /* in case it ends in a backslash */
}

void source_compose(const struct build *build, string_list headers, struct text *text) {
    const struct program *program = build->program;
    start_file(text, SOURCE_PROLOGUE);
    EACH(header, headers)
        text_add(text, embedded_text(*header));
    EACH(table, program->tables)
        add_table(text, build->language, table);
    EACH(define, program->defines)
        add_define(text, build->language, *define);
    if (program->is_embedded && build->language->builtin_prelude)
        text_add(text, embedded_text(build->language->builtin_prelude));
    EACH(path, program->joined)
        add_file(build, *path, text);
    add_file(build, program->source, text);
    start_file(text, SOURCE_EPILOGUE);
}

const char *source_place(struct arena *arena, const char *composed, unsigned long line) {
    const char *name = "";
    unsigned long start = 0;
    for (unsigned long at = 1; composed && at < line; at++) {
        if (string_starts(composed, LINE_DIRECTIVE)) {
            name = composed + strlen(LINE_DIRECTIVE);
            start = at;
        }
        composed = (composed = strchr(composed, '\n')) ? composed + 1 : NULL;
    }
    return arena_format(arena, "%.*s:%lu", (int)strcspn(name, "\""), name, line - start);
}

bool source_write(const char *path, const struct text *text, struct failure *failure) {
    struct error error;
    return file_write(path, text->bytes, text->length, &error) ||
           failure_from(failure, STATUS_COMPILE_ERROR, &error);
}

bool source_read_code(const char *path, struct binary *binary, struct failure *failure) {
    struct error error;
    text_truncate(&binary->code, 0);
    return file_read(path, &binary->code, &error) ||
           failure_from(failure, STATUS_COMPILE_ERROR, &error);
}

const char *source_folder(const struct build *build) {
    return build->program->is_embedded ? "." : path_folder(build->arena, build->program->source);
}

bool source_lacks_kernel(const struct build *build, struct failure *failure) {
    return failure_set(failure, STATUS_COMPILE_ERROR, "%s defines no kernel named '%s'",
                       build->program->source, build->program->kernel);
}

/* A compiler whose own child was killed exits as it does for a mistake. Only a mistake repeats. */
const char *source_run(const struct build *build, string_list command, struct failure *failure) {
    enum { ATTEMPTS = 2 };
    struct text log = {0};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        text_truncate(&log, 0);
        if (process_run(command, NULL, &log))
            return text_finish(&log, build->arena);
    }
    fprintf(stderr, "%s\n", strings_join(build->arena, command, " "));
    diagnostic_fail(build, text_finish(&log, build->arena), failure);
    return NULL;
}

bool source_build(const struct build *build, string_list command, struct binary *binary,
                  struct failure *failure) {
    const char *log = source_run(build, command, failure);
    if (log)
        dependencies_read(build, log, binary);
    return log != NULL;
}

uint64_t source_hash_tool(uint64_t hash, const char *path) {
    struct stat status = {0};
    if (path)
        stat(path, &status);
    return hash_bytes(hash_number(hash, (uint64_t)status.st_size), &status.st_mtim,
                      sizeof status.st_mtim);
}

void source_name_tool(struct binary *binary, const char *name, const char *version,
                      const char *flags) {
    binary->tool.name = name;
    binary->tool.identity =
        flags && *flags ? arena_format(&binary->arena, "%s, with %s", version, flags) : version;
}
