/* The test is a compile in which a define keeps its value everywhere but on the line that failed,
 * where it is a plain name. That mends a line that declares the name, and no line that uses the
 * value. */
#include "backend/api/clash.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "backend/api/diagnostic.h"
#include "backend/api/source.h"
#include "base/c_text.h"
#include "base/clock.h"

/* Empty if the file has no such line. */
static const char *read_line(struct arena *arena, const struct diagnostic *place) {
    const char *start = source_text(arena, place->file);
    for (unsigned long line = 1; line < place->line && *start; line++) {
        start += strcspn(start, "\n");
        start += *start == '\n';
    }
    return arena_copy(arena, start, strcspn(start, "\n"));
}

/* A directive takes any name for 0, and C lets a function of any name be called, so the test would
 * also mend a mistake in these. What follows an operator declares nothing. */
static string_list suspects_in(const struct build *build, const char *line) {
    string_list names = {0};
    char before = ' ';
    line = c_text_skip_blanks(line);
    for (const char *word = *line == '#' ? "" : line, *next; *word; before = *word, word = next) {
        next = c_text_skip_blanks(c_text_skip(word));
        EACH(define, build->program->defines)
            if (c_text_is(word, define->name) && !strchr("[(=+-/%<!|^?", before) &&
                !(define->value.kind == VALUE_WORD && *next == '('))
                strings_add_once(build->arena, &names, define->name);
    }
    return names;
}

static void add_macro(struct arena *arena, struct program *program, const char *name,
                      const char *text) {
    LIST_ADD(arena, program->defines, (struct define){name, value_word(text)});
}

/* Each of `names` expands to ks_name_NAME on that line, and to ks_value_NAME on others. */
static struct program with_plain_names(const struct build *build, string_list names,
                                       unsigned long line) {
    struct arena *arena = build->arena;
    struct program program = *build->program;
    program.defines.items = NULL;
    program.defines.count = program.defines.capacity = 0;
    add_macro(arena, &program, "KS_PASTE_NOW(ks_a, ks_b)", "ks_a##ks_b");
    add_macro(arena, &program, "KS_PASTE(ks_a, ks_b)", "KS_PASTE_NOW(ks_a, ks_b)");
    add_macro(arena, &program, "KS_SECOND_NOW(ks_a, ks_b, ...)", "ks_b");
    add_macro(arena, &program, "KS_SECOND(ks_a, ks_b)", "KS_SECOND_NOW(ks_a, ks_b, ~)");
    add_macro(arena, &program, arena_format(arena, "ks_line_%lu", line), "~, ks_name_");
    EACH(define, build->program->defines) {
        const char *name = define->name;
        if (strings_find(names, name) >= 0) {
            add_macro(arena, &program, name,
                      arena_format(
                          arena, "KS_PASTE(KS_SECOND(KS_PASTE(ks_line_, __LINE__), ks_value_), %s)",
                          name));
            add_macro(arena, &program, arena_format(arena, "ks_name_%s", name), name);
            name = arena_format(arena, "ks_value_%s", name);
        }
        LIST_ADD(arena, program.defines, (struct define){name, define->value});
    }
    return program;
}

/* The messages of a trial compile would only confuse the case's log. */
static bool compile_quietly(struct compiler *compiler, const struct build *build,
                            struct failure *failure) {
    int log = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    struct binary binary = {0};
    dup2(nowhere, STDERR_FILENO);
    bool ok = build->language->compiler->compile(compiler, build, &binary, failure);
    dup2(log, STDERR_FILENO);
    close(log);
    close(nowhere);
    binary_release(&binary);
    return ok;
}

static bool plain_names_fix_line(struct compiler *compiler, const struct build *build,
                                 string_list names, const struct diagnostic *place) {
    struct program program = with_plain_names(build, names, place->line);
    struct build test = *build;
    struct failure failure;
    struct diagnostic next;
    test.program = &program;
    if (compile_quietly(compiler, &test, &failure))
        return true;
    return diagnostic_parse(build->arena, failure.reason, &next) &&
           !string_equal(next.file, SOURCE_PROLOGUE) &&
           (next.line != place->line || !string_equal(next.file, place->file));
}

/* The smallest subset of the first few suspects that mends the line, or none. */
static string_list find_clashing(const struct clashes *clashes, struct compiler *compiler,
                                 const struct build *build, string_list suspects,
                                 const struct diagnostic *place) {
    enum { MAX_SUSPECTS = 4 };
    size_t count = suspects.count < MAX_SUSPECTS ? suspects.count : MAX_SUSPECTS;
    for (unsigned subset = 1; subset < 1U << count && clock_ns() < clashes->deadline_ns; subset++) {
        string_list names = {0};
        for (size_t i = 0; i < count; i++)
            if (subset >> i & 1)
                LIST_ADD(build->arena, names, suspects.items[i]);
        if (plain_names_fix_line(compiler, build, names, place))
            return names;
    }
    return (string_list){0};
}

static string_list recall_or_find(struct clashes *clashes, struct compiler *compiler,
                                  const struct build *build, string_list suspects,
                                  const struct diagnostic *place) {
    uint64_t key = hash_string(hash_string(place->line, place->file), place->text);
    EACH(name, suspects)
        key = hash_string(key, *name);
    size_t position = hash_index_add(&clashes->index, key, clashes->names.count);
    if (position == clashes->names.count) {
        string_list found = find_clashing(clashes, compiler, build, suspects, place), kept = {0};
        EACH(name, found)
            LIST_ADD(&clashes->arena, kept, arena_string(&clashes->arena, *name));
        LIST_ADD(&clashes->arena, clashes->names, kept);
    }
    return clashes->names.items[position];
}

void clashes_explain(struct clashes *clashes, struct compiler *compiler, const struct build *build,
                     struct failure *failure) {
    struct arena *arena = build->arena;
    struct diagnostic place;
    if (failure->status != STATUS_COMPILE_ERROR ||
        !diagnostic_parse(arena, failure->reason, &place))
        return;
    string_list names = suspects_in(build, read_line(arena, &place));
    if (names.count)
        names = recall_or_find(clashes, compiler, build, names, &place);
    if (!names.count)
        return;
    const char *source = build->program->source, *list = strings_join(arena, names, "' and '");
    const char *includer =
        string_equal(place.file, source) ? "" : arena_format(arena, ", which %s includes", source);
    failure_set(failure, STATUS_COMPILE_ERROR,
                "%s:%lu%s: the define%s '%s' %s there; use a param or another name (%s)",
                place.file, place.line, includer, names.count > 1 ? "s" : "", list,
                names.count > 1 ? "are also identifiers" : "is also an identifier", place.text);
}

void clashes_release(struct clashes *clashes) {
    hash_index_release(&clashes->index);
    arena_release(&clashes->arena);
}
