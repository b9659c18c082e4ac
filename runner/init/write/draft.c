#include "init/write/draft.h"

#include <math.h>
#include <string.h>

#include "backend/registry.h"
#include "base/embedded.h"
#include "plan/target/names.h"

struct writer {
    const struct inference *inference;
    const struct trace *trace;
    struct arena *arena;
    const char *names[MAX_UNKNOWNS];
    draft_entry_list params, defines, buffers, launch;
    string_list bytes, flags, problem;
};

/* The kernel's name for something, with "_" added if an experiment reserves that name. */
static const char *name_usable(struct arena *arena, const char *name) {
    enum dtype type;
    return name_is_reserved(name) || dtype_named(name, &type) ? arena_format(arena, "%s_", name)
                                                              : name;
}

static const char *type_name(const struct writer *writer, const struct type *type) {
    return type->alias ? name_usable(writer->arena, type->alias) : type->element;
}

static void add_entry(struct writer *writer, draft_entry_list *list, const char *name,
                      const char *value, const char *comment) {
    LIST_ADD(writer->arena, *list, (struct draft_entry){name, value, comment});
}

static const char *formula(const struct writer *writer, struct polynomial size) {
    return polynomial_string(writer->arena, size, writer->names);
}

static bool follows_block(const struct array *array) {
    return array->kind == ARRAY_BUFFER && polynomial_uses(infer_count(array), UNKNOWN_BLOCK, 3);
}

/* A macro or a template's argument is taken for tuning, unless it sets the type or size of data. */
static bool is_for_tuning(const struct trace *trace, size_t position) {
    const struct unknown *unknown = &trace->unknowns.items[position];
    EACH(array, trace->arrays)
        if ((*array)->kind == ARRAY_BUFFER &&
            (string_equal((*array)->declaration.type.alias, unknown->name) ||
             (!follows_block(*array) &&
              polynomial_uses(infer_count(*array), UNKNOWN_OWN + position, 1))))
            return false;
    return unknown->kind == UNKNOWN_IS_MACRO || unknown->kind == UNKNOWN_IS_TEMPLATE;
}

static void add_unknown(struct writer *writer, size_t position) {
    const struct unknown *unknown = &writer->trace->unknowns.items[position];
    size_t i = UNKNOWN_OWN + position;
    const char *name = name_usable(writer->arena, unknown->name), *given = unknown->value;
    double value = i < MAX_UNKNOWNS ? writer->inference->values[i] : 1;
    if (unknown->kind == UNKNOWN_IS_MACRO && given && !unknown->is_used)
        return;
    if (!is_for_tuning(writer->trace, position))
        LIST_ADD(writer->arena, writer->problem, name);
    if (unknown->kind == UNKNOWN_IS_MACRO)
        add_entry(writer, &writer->defines, name, given ? given : UNFILLED,
                  !given                          ? "the source uses this, and does not define it"
                  : string_starts(given, "block") ? NULL
                                                  : "a list here compiles each value");
    else if (unknown->kind == UNKNOWN_IS_TEMPLATE)
        add_entry(writer, &writer->params, name, given ? given : UNFILLED,
                  "an argument of the template");
    else if (isnan(value))
        add_entry(writer, &writer->params, name, UNFILLED, "a size that the source leaves open");
    else
        add_entry(writer, &writer->params, name,
                  value > 4096 ? arena_format(writer->arena, "2^%.0f", log2(value))
                               : arena_format(writer->arena, "%.0f", value),
                  i < MAX_UNKNOWNS && writer->inference->is_size[i]
                      ? "a guess; a list here sweeps the size"
                      : "a guess");
}

static const char *count_name(const struct writer *writer, const struct array *array) {
    return arena_format(writer->arena, "%s_elements", array->declaration.name->text);
}

static const char *count_of(const struct writer *writer, const struct array *array) {
    struct polynomial count = infer_count(array);
    if (!count.is_known)
        return count_name(writer, array);
    return arena_format(writer->arena, polynomial_is_whole(count) ? "%s" : "ceil(%s)",
                        formula(writer, count));
}

static const char *bytes_of(const struct writer *writer, const struct array *array) {
    const char *count = count_of(writer, array);
    return arena_format(writer->arena,
                        strstr(count, " + ") ? "(%s) * sizeof(%s)" : "%s * sizeof(%s)", count,
                        type_name(writer, &array->declaration.type));
}

static const char *as_operand(struct arena *arena, const char *formula) {
    return strchr(formula, ' ') ? arena_format(arena, "(%s)", formula) : formula;
}

/* The keys that follow a buffer's count. `reason` gets their comment, or NULL. */
static const char *role_of(const struct writer *writer, const struct array *array,
                           const char **reason) {
    const struct array_use *use = &array->use;
    const struct array *indexed = use->indexed_array;
    bool is_whole = !use->has_gaps && polynomial_is(use->first, 0) &&
                    polynomial_equal(polynomial_plus(use->last, 1), infer_count(array));
    *reason = NULL;
    if (array->kind == ARRAY_SYMBOL)
        return arena_format(writer->arena, ", symbol: %s", array->declaration.name->text);
    if (use->is_written && use->is_read) {
        *reason = use->is_atomic ? "changed by atomics" : "read and written";
        return use->is_atomic ? ", role: inout, init: 0" : ", role: inout";
    }
    if (use->is_written) {
        *reason = is_whole ? NULL : "if every element is written, make it role: out, without init";
        return is_whole ? ", role: out" : ", role: inout, init: 0";
    }
    if (indexed && type_is_integer(&array->declaration.type)) {
        *reason = arena_format(writer->arena,
                               "indexes %s; if it needs an order, use a formula, a file or a setup",
                               indexed->declaration.name->text);
        const char *limit = count_of(writer, indexed);
        if (use->index_scale.is_known && !polynomial_is(use->index_scale, 1))
            limit = arena_format(writer->arena, "%s / %s", as_operand(writer->arena, limit),
                                 as_operand(writer->arena, formula(writer, use->index_scale)));
        return arena_format(writer->arena, ", init: {random: {to: %s - 1}}", limit);
    }
    if (use->underrun.is_known)
        *reason = arena_format(writer->arena,
                               "may be read up to %s before its start; args can give an offset",
                               formula(writer, use->underrun));
    else if (!use->is_used || !array->declaration.is_const)
        *reason = use->is_used ? "not const, but only read" : "not used";
    return "";
}

static void add_array(struct writer *writer, const struct array *array) {
    const char *name = array->declaration.name->text, *reason;
    if (array->kind == ARRAY_SHARED ||
        (!array->use.is_used && array->kind != ARRAY_BUFFER && array->kind != ARRAY_LOCAL))
        return;
    if (!infer_count(array).is_known)
        add_entry(writer, &writer->params, count_name(writer, array), UNFILLED,
                  array->use.extent.count
                      ? arena_format(writer->arena, "the size of %s: at least %s", name,
                                     formula(writer, array->use.extent))
                      : arena_format(writer->arena,
                                     "the size of %s, which the source does not show", name));
    if (array->kind == ARRAY_DYNAMIC)
        add_entry(writer, &writer->launch, "shared", bytes_of(writer, array),
                  arena_format(writer->arena, "a guess: the bytes of %s", name));
    if (array->kind == ARRAY_DYNAMIC || array->kind == ARRAY_LOCAL)
        return;
    const char *role = role_of(writer, array, &reason);
    if (array->use.is_assumed)
        reason = "the count is a guess: the source does not show it";
    add_entry(writer, &writer->buffers, name_usable(writer->arena, name),
              arena_format(writer->arena, "{type: %s, count: %s%s}",
                           type_name(writer, &array->declaration.type), count_of(writer, array),
                           role),
              reason);
    for (int pass = 0; pass < array->use.is_read + array->use.is_written; pass++)
        LIST_ADD(writer->arena, writer->bytes, bytes_of(writer, array));
}

static const char *shape(const struct writer *writer, const char *const *sizes) {
    if (writer->inference->dimensions < 2)
        return sizes[0];
    struct text text = {0};
    for (unsigned i = 0; i < writer->inference->dimensions; i++)
        text_format(&text, "%s%c: %s", i ? ", " : "{", 'x' + i, sizes[i]);
    text_add_char(&text, '}');
    return text_finish(&text, writer->arena);
}

/* The block sizes to try in one dimension. A 2-D or 3-D block has at most 256 threads. */
static const char *block_sweep(const struct writer *writer, unsigned dimension) {
    const struct inference *inference = writer->inference;
    if (inference->dimensions > 1)
        return dimension == 0               ? "[16, 32]"
               : inference->dimensions == 2 ? "[4, 8]"
               : dimension == 1             ? "[2, 4]"
                                            : "2";
    return arena_format(writer->arena, "{from: %s, to: %s, times: 2}",
                        polynomial_is_number(inference->min_block) &&
                                polynomial_exceeds(inference->min_block, polynomial_number(32))
                            ? formula(writer, inference->min_block)
                            : "32",
                        inference->max_block.is_known ? formula(writer, inference->max_block)
                                                      : "1024");
}

static void add_geometry(struct writer *writer) {
    const struct inference *inference = writer->inference;
    const struct trace *trace = writer->trace;
    const char *items[3], *grid[3], *block[3];
    if (!inference->dimensions) {
        add_entry(writer, &writer->params, "launch_size", UNFILLED,
                  "threads in all: the kernel was not seen to ask which one it is");
        add_entry(writer, &writer->launch, "items", "launch_size", NULL);
        return;
    }
    bool counts_blocks =
        inference->block_cause && !inference->grid_is_guarded && inference->dimensions > 1;
    for (unsigned i = 0; i < 3; i++) {
        struct polynomial all = polynomial_multiply(trace->grid[i], trace->block[i]);
        counts_blocks |= polynomial_uses(all, UNKNOWN_BLOCK, 3);
        items[i] = formula(writer, all);
        grid[i] = formula(writer, trace->grid[i]);
        block[i] = polynomial_uses(trace->block[i], UNKNOWN_BLOCK, 3)
                       ? block_sweep(writer, i)
                       : formula(writer, trace->block[i]);
    }
    add_entry(writer, &writer->launch, counts_blocks ? "grid" : "items",
              shape(writer, counts_blocks ? grid : items),
              inference->grid_is_guarded ? "a guess, from the kernel's own bounds"
              : counts_blocks
                  ? "a guess: the number of blocks"
                  : "a guess; without bounds in the kernel, keep it a multiple of the block");
    add_entry(writer, &writer->launch, "block", shape(writer, block),
              inference->block_cause ? inference->block_cause : "each is a case");
}

static bool uses_openmp(const struct function *kernel) {
    for (const struct token *token = kernel->body.start; token < kernel->body.end; token++)
        if (token->is_parallel)
            return true;
    return false;
}

static void add_entries(struct writer *writer) {
    static const char *const block_names[] = {"block_x", "block_y", "block_z"};
    const struct inference *inference = writer->inference;
    const struct trace *trace = writer->trace;
    for (size_t i = 0; i < 3; i++)
        writer->names[UNKNOWN_BLOCK + i] = inference->dimensions > 1 ? block_names[i] : "block";
    for (size_t i = 0; i < trace->unknowns.count; i++) {
        if (UNKNOWN_OWN + i < MAX_UNKNOWNS)
            writer->names[UNKNOWN_OWN + i] =
                name_usable(writer->arena, trace->unknowns.items[i].name);
        add_unknown(writer, i);
    }
    size_t unknown_count = writer->params.count;
    EACH(name, inference->other_names)
        add_entry(writer, &writer->params, name_usable(writer->arena, name->name), name->value,
                  name->comment);
    if (backends[inference->backend]->has_grids)
        add_geometry(writer);
    else if (uses_openmp(trace->kernel))
        add_entry(writer, &writer->launch, "threads", "[1, 2]", "of OpenMP; each is a case");
    EACH(array, trace->arrays)
        add_array(writer, *array);
    for (size_t i = unknown_count; i < writer->params.count; i++)
        LIST_ADD(writer->arena, writer->problem, writer->params.items[i].name);
}

/* Quotes a string as a YAML scalar that can stand in a list, and in which no $name is replaced. */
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
    enum { MAX_WIDTH = 50 };
    int width = 0;
    EACH(entry, entries) {
        int length = (int)(strlen(entry->name) + strlen(entry->value));
        width = entry->comment && length > width && length < MAX_WIDTH ? length : width;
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
    add_entry(writer, &writer->defines, name, value, NULL);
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
                   ? arena_format(writer->arena, "local: %s", bytes_of(writer, array))
                   : name;
    return arena_format(writer->arena, "%s: %s", type_name(writer, &parameter->type), name);
}

static const char *argument_in_structs(const struct writer *writer,
                                       const struct declaration *parameter) {
    const char *text = argument(writer, parameter);
    for (unsigned i = 0; i < parameter->opens; i++)
        text = arena_format(writer->arena, "{struct: [%s", text);
    for (unsigned i = 0; i < parameter->closes; i++)
        text = arena_format(writer->arena, "%s]}", text);
    return text;
}

/* The parameter as a reference in C declares it. */
static const char *c_parameter(const struct writer *writer, const struct declaration *parameter) {
    const struct array *array = array_of(writer->trace, parameter);
    const char *type = (array ? &array->declaration : parameter)->type.element;
    return arena_format(writer->arena, "%s%s %s%s", array && !array->use.is_written ? "const " : "",
                        language_spell(languages[LANGUAGE_C], type), array ? "*" : "",
                        parameter->name->text);
}

/* Returns the `args` key that a reference needs, or "" if the kernel's will do. A reference gets no
 * local arrays, and gets a struct's members one by one. It has no launch either, so it is passed
 * the sizes that the kernel takes from that.
 */
static const char *reference_args(const struct writer *writer, string_list *prototype) {
    struct arena *arena = writer->arena;
    string_list arguments = {0};
    bool differs = false;
    EACH(parameter, writer->trace->parameters) {
        differs |= parameter->opens > 0;
        const struct array *array = array_of(writer->trace, parameter);
        if (array && array->kind == ARRAY_LOCAL)
            continue;
        LIST_ADD(arena, arguments, argument(writer, parameter));
        LIST_ADD(arena, *prototype, c_parameter(writer, parameter));
    }
    EACH(unknown, writer->trace->unknowns) {
        if (unknown->kind != UNKNOWN_IS_NEW)
            continue;
        strings_format(arena, &arguments, "int: %s", unknown->name);
        strings_format(arena, prototype, "int %s", unknown->name);
        differs = true;
    }
    return differs ? arena_format(arena, ", args: [%s]", strings_join(arena, arguments, ", ")) : "";
}

/* The sum of the terms, with a repeated term written as a product. */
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

/* If a buffer's size depends on the block, as for partial sums, each block would be its own
 * problem. An explicit `problem` makes all blocks compete. */
static void print_problem(const struct writer *writer, struct text *text) {
    bool is_needed = false;
    EACH(array, writer->trace->arrays)
        is_needed |= follows_block(*array);
    if (is_needed && writer->problem.count)
        text_format(
            text,
            "problem: [%s]  # a buffer's size follows the block, and yet all blocks compete\n",
            strings_join(writer->arena, writer->problem, ", "));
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
    add_entries(&writer);
    EACH(flag, request->flags)
        add_flag(&writer, *flag);
    string_list arguments = {0};
    EACH(parameter, inference->trace.parameters)
        LIST_ADD(arena, arguments, argument_in_structs(&writer, parameter));
    struct text text = {0};
    if (writer.flags.count)
        text_format(&text, "flags: [%s]\n", strings_join(arena, writer.flags, ", "));
    print_section(&text, "params", writer.params);
    print_section(&text, "defines", writer.defines);
    print_section(&text, "buffers", writer.buffers);
    text_format(&text, "args: [%s]\n", strings_join(arena, arguments, ", "));
    print_section(&text, "launch", writer.launch);
    print_problem(&writer, &text);
    const char *sections = text_finish(&text, arena);
    string_list prototype = {0};
    const char *args = reference_args(&writer, &prototype);
    const struct placeholder placeholders[] = {
        {"@NOTES@", notes(&writer, sections)},
        {"@SOURCE@", arena_format(arena, inference->is_in_raw_strings ? "{opencl: %s}" : "%s",
                                  quoted(arena, request->source))},
        {"@KERNEL@", kernel_name(&writer)},
        {"@SECTIONS@", sections},
        {"@PROTOTYPE@", strings_join(arena, prototype, ", ")},
        {"@REFERENCE_ARGS@", args},
        {"@BYTES@", sum_of(arena, writer.bytes)},
        {0},
    };
    return (struct draft){
        embedded_template_fill(arena, "init/write/embedded/experiment.yaml", placeholders),
        strstr(sections, UNFILLED)};
}
