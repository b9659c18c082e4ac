#include "init/write/draft.h"

#include <string.h>

#include "backend/registry.h"
#include "init/write/writer.h"

/* As a YAML scalar that can stand in a list, and in which no $name is replaced. */
static const char *quoted(struct arena *arena, const char *string) {
    struct text text = {0};
    bool is_plain = *string;
    for (const char *letter = string; *letter; letter++) {
        is_plain &= char_in_identifier(*letter) || strchr("./-=+", *letter);
        text_format(&text, strchr("'$", *letter) ? "%c%c" : "%c", *letter, *letter);
    }
    return arena_format(arena, is_plain ? "%s" : "'%s'", text_finish(&text, arena));
}

static void print_section(struct text *text, const char *title, draft_entry_list entries) {
    enum { WIDEST = 50 };
    int width = 0;
    EACH(entry, entries) {
        int length = (int)(strlen(entry->name) + strlen(entry->value));
        width = entry->comment && length > width && length < WIDEST ? length : width;
    }
    if (entries.count)
        text_format(text, "%s:\n", title);
    EACH(entry, entries) {
        int gap = width - (int)(strlen(entry->name) + strlen(entry->value));
        text_format(text, "  %s: %s", entry->name, entry->value);
        if (entry->comment)
            text_format(text, "%*s  # %s", gap > 0 ? gap : 0, "", entry->comment);
        text_add_char(text, '\n');
    }
}

/* -D with a number or a type becomes a define, which can be swept. */
static void add_flag(struct writer *writer, const char *flag) {
    const char *value = string_starts(flag, "-D") ? strchr(flag, '=') : NULL;
    enum dtype type;
    if (!value ||
        !(dtype_named(++value, &type) || (*value && !value[strspn(value, "0123456789")]))) {
        LIST_ADD(writer->arena, writer->flags, quoted(writer->arena, flag));
        return;
    }
    const char *name = arena_copy(writer->arena, flag + 2, (size_t)(value - flag - 3));
    EACH(define, writer->defines)
        if (string_equal(define->name, name))
            return;
    writer_add(writer, &writer->defines, name, value, NULL);
}

static const struct array *array_of(const struct trace *trace,
                                    const struct declaration *parameter) {
    EACH(array, trace->arrays)
        if ((*array)->declaration.name == parameter->name)
            return *array;
    return NULL;
}

static const char *argument(const struct writer *writer, const struct declaration *parameter) {
    const struct array *array = array_of(writer->trace, parameter);
    const char *name = name_usable(writer->arena, parameter->name->text);
    if (array)
        return array->kind == ARRAY_LOCAL
                   ? arena_format(writer->arena, "local: %s", writer_bytes(writer, array))
                   : name;
    return arena_format(writer->arena, "%s: %s", parameter->type.element, name);
}

/* The parameter as a reference in C declares it. */
static const char *c_parameter(const struct writer *writer, const struct declaration *parameter) {
    const struct array *array = array_of(writer->trace, parameter);
    const char *type = (array ? &array->declaration : parameter)->type.element;
    EACH(name, writer->inference->other_names)
        type = string_equal(name->name, type) ? name->value : type;
    return arena_format(writer->arena, "%s%s %s%s", array && !array->use.is_written ? "const " : "",
                        language_spell(languages[LANGUAGE_C], type), array ? "*" : "",
                        parameter->name->text);
}

/* A reference gets no local arrays. It has no launch either, so it is given the sizes that the
 * kernel knows only from that. */
static void write_reference(const struct writer *writer, struct draft *draft) {
    struct arena *arena = writer->arena;
    string_list arguments = {0}, prototype = {0};
    EACH(parameter, writer->trace->parameters) {
        const struct array *array = array_of(writer->trace, parameter);
        if (array && array->kind == ARRAY_LOCAL)
            continue;
        LIST_ADD(arena, arguments, argument(writer, parameter));
        LIST_ADD(arena, prototype, c_parameter(writer, parameter));
    }
    draft->reference_args = "";
    EACH(unknown, writer->trace->unknowns) {
        if (unknown->kind != UNKNOWN_IS_NEW)
            continue;
        LIST_ADD(arena, arguments, arena_format(arena, "int: %s", unknown->name));
        LIST_ADD(arena, prototype, arena_format(arena, "int %s", unknown->name));
        draft->reference_args =
            arena_format(arena, ", args: [%s]", strings_join(arena, arguments, ", "));
    }
    draft->prototype = strings_join(arena, prototype, ", ");
}

/* The sum of the terms, with those that are alike counted. */
static const char *sum_of(struct arena *arena, string_list terms) {
    struct text sum = {0};
    for (size_t i = 0; i < terms.count; i++) {
        size_t count = 0;
        EACH(other, terms)
            count += string_equal(*other, terms.items[i]);
        if ((size_t)strings_find(terms, terms.items[i]) == i)
            text_add_item(&sum, " + ",
                          count > 1 ? arena_format(arena, "%zu * %s", count, terms.items[i])
                                    : terms.items[i]);
    }
    text_add(&sum, terms.count ? "" : "0");
    return text_finish(&sum, arena);
}

/* Where a buffer's size follows the block, as partial sums do, blocks would not compete. */
static void print_problem(const struct writer *writer, struct text *text) {
    const struct trace *trace = writer->trace;
    bool follows_block = false;
    string_list names = {0};
    EACH(array, trace->arrays)
        follows_block |= (*array)->kind == ARRAY_BUFFER &&
                         polynomial_uses(infer_count(*array), UNKNOWN_BLOCK, 3);
    EACH(param, writer->params)
        LIST_ADD(writer->arena, names, param->name);
    if (follows_block && names.count)
        text_format(
            text,
            "problem: [%s]  # a buffer's size follows the block, and yet all blocks compete\n",
            strings_join(writer->arena, names, ", "));
}

static const char *notes(const struct writer *writer, const char *sections) {
    const struct inference *inference = writer->inference;
    struct text text = {0};
    bool has_output = false;
    EACH(array, writer->trace->arrays)
        has_output |= (*array)->kind == ARRAY_BUFFER && (*array)->use.is_written;
    if (strstr(sections, UNFILLED))
        text_add(&text,
                 "# It does not run until each value that is only question marks is filled in.\n");
    EACH(header, inference->missing_headers)
        text_format(&text,
                    "# The source includes \"%s\", which was not found. Add flags: [-IFOLDER].\n",
                    *header);
    if (!has_output)
        text_add(&text,
                 "# The kernel was not seen to write a buffer, and a returned value is not "
                 "checked. Store the\n"
                 "# result in a buffer with role: out, or the compiler may remove the work.\n");
    return text_finish(&text, writer->arena);
}

static const char *kernel_name(const struct writer *writer) {
    string_list arguments = {0};
    EACH(name, writer->inference->template_arguments)
        LIST_ADD(writer->arena, arguments, name_usable(writer->arena, *name));
    const char *name = writer->trace->kernel->name;
    return arguments.count ? arena_format(writer->arena, "\"%s<$%s>\"", name,
                                          strings_join(writer->arena, arguments, ", $"))
                           : name;
}

struct draft draft_write(const struct inference *inference, const struct init_request *request) {
    struct arena *arena = inference->trace.arena;
    struct writer writer = {inference, &inference->trace, .arena = arena};
    writer_gather(&writer);
    EACH(flag, request->flags)
        add_flag(&writer, *flag);
    string_list arguments = {0};
    EACH(parameter, inference->trace.parameters)
        LIST_ADD(arena, arguments, argument(&writer, parameter));
    struct text text = {0};
    if (writer.flags.count)
        text_format(&text, "flags: [%s]\n", strings_join(arena, writer.flags, ", "));
    print_section(&text, "params", writer.params);
    print_section(&text, "defines", writer.defines);
    print_section(&text, "buffers", writer.buffers);
    text_format(&text, "args: [%s]\n", strings_join(arena, arguments, ", "));
    print_section(&text, "launch", writer.launch);
    print_problem(&writer, &text);
    struct draft draft = {.source = quoted(arena, request->source),
                          .kernel = kernel_name(&writer),
                          .sections = text_finish(&text, arena),
                          .bytes = sum_of(arena, writer.bytes)};
    write_reference(&writer, &draft);
    draft.notes = notes(&writer, draft.sections);
    return draft;
}
