/* The lines of params, defines, buffers and launch. */
#include <math.h>
#include <string.h>

#include "backend/registry.h"
#include "init/write/writer.h"
#include "plan/target/names.h"

const char *name_usable(struct arena *arena, const char *name) {
    enum dtype type;
    return name_is_reserved(name) || dtype_named(name, &type) ? arena_format(arena, "%s_", name)
                                                              : name;
}

void writer_add(struct writer *writer, draft_entry_list *list, const char *name, const char *value,
                const char *comment) {
    LIST_ADD(writer->arena, *list, (struct draft_entry){name, value, comment});
}

static const char *formula(const struct writer *writer, struct polynomial size) {
    return polynomial_string(writer->arena, size, writer->names);
}

static const char *whole_formula(const struct writer *writer, struct polynomial size) {
    return arena_format(writer->arena, polynomial_is_whole(size) ? "%s" : "ceil(%s)",
                        formula(writer, size));
}

static void add_unknown(struct writer *writer, size_t position) {
    const struct unknown *unknown = &writer->trace->unknowns.items[position];
    size_t i = UNKNOWN_OWN + position;
    const char *name = name_usable(writer->arena, unknown->name), *given = unknown->value;
    double value = i < MAX_UNKNOWNS ? writer->inference->values[i] : 1;
    if (unknown->kind == UNKNOWN_IS_MACRO && given && !unknown->is_used)
        return;
    if (unknown->kind == UNKNOWN_IS_MACRO)
        writer_add(writer, &writer->defines, name, given ? given : UNFILLED,
                   !given                          ? "the source uses this, and does not define it"
                   : string_starts(given, "block") ? NULL
                                                   : "a list here compiles each value");
    else if (unknown->kind == UNKNOWN_IS_TEMPLATE)
        writer_add(writer, &writer->params, name, given ? given : UNFILLED,
                   "an argument of the template");
    else if (isnan(value))
        writer_add(writer, &writer->params, name, UNFILLED, "a size that the source leaves open");
    else
        writer_add(writer, &writer->params, name,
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
    return count.is_known ? whole_formula(writer, count) : count_name(writer, array);
}

const char *writer_bytes(const struct writer *writer, const struct array *array) {
    const char *count = count_of(writer, array);
    return arena_format(writer->arena,
                        strstr(count, " + ") ? "(%s) * sizeof(%s)" : "%s * sizeof(%s)", count,
                        array->declaration.type.element);
}

/* The keys after a buffer's count, and the reason for them. */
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
        return arena_format(writer->arena, ", init: {random: {to: %s - 1}}",
                            count_of(writer, indexed));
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
        writer_add(writer, &writer->params, count_name(writer, array), UNFILLED,
                   array->use.extent.count
                       ? arena_format(writer->arena, "the size of %s: at least %s", name,
                                      formula(writer, array->use.extent))
                       : arena_format(writer->arena,
                                      "the size of %s, which the source does not show", name));
    if (array->kind == ARRAY_DYNAMIC)
        writer_add(writer, &writer->launch, "shared", writer_bytes(writer, array),
                   arena_format(writer->arena, "a guess: the bytes of %s", name));
    if (array->kind == ARRAY_DYNAMIC || array->kind == ARRAY_LOCAL)
        return;
    const char *role = role_of(writer, array, &reason);
    if (array->use.is_assumed)
        reason = "the count is a guess: the source does not show it";
    writer_add(writer, &writer->buffers, name_usable(writer->arena, name),
               arena_format(writer->arena, "{type: %s, count: %s%s}",
                            array->declaration.type.element, count_of(writer, array), role),
               reason);
    for (int pass = 0; pass < array->use.is_read + array->use.is_written; pass++)
        LIST_ADD(writer->arena, writer->bytes, writer_bytes(writer, array));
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

/* Blocks to try in one dimension, of which the whole has 256 threads at most unless it is a line.
 */
static const char *block_sweep(const struct writer *writer, unsigned dimension) {
    const struct inference *inference = writer->inference;
    if (inference->dimensions > 1)
        return dimension == 0               ? "[16, 32]"
               : inference->dimensions == 2 ? "[4, 8]"
               : dimension == 1             ? "[2, 4]"
                                            : "2";
    return arena_format(
        writer->arena, "{from: 32, to: %s, times: 2}",
        inference->largest_block.is_known ? formula(writer, inference->largest_block) : "1024");
}

static void add_geometry(struct writer *writer) {
    const struct inference *inference = writer->inference;
    const struct trace *trace = writer->trace;
    const char *items[3], *grid[3], *block[3];
    if (!inference->dimensions) {
        writer_add(writer, &writer->params, "launch_size", UNFILLED,
                   "threads in all: the kernel was not seen to ask which one it is");
        writer_add(writer, &writer->launch, "items", "launch_size", NULL);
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
    writer_add(writer, &writer->launch, counts_blocks ? "grid" : "items",
               shape(writer, counts_blocks ? grid : items),
               inference->grid_is_guarded ? "a guess, from the kernel's own bounds"
               : counts_blocks
                   ? "a guess: the number of blocks"
                   : "a guess; without bounds in the kernel, keep it a multiple of the block");
    writer_add(writer, &writer->launch, "block", shape(writer, block),
               inference->block_cause ? inference->block_cause : "each is a case");
}

static bool uses_openmp(const struct function *kernel) {
    for (const struct token *token = kernel->body.start; token < kernel->body.end; token++)
        if (token->is_parallel)
            return true;
    return false;
}

void writer_gather(struct writer *writer) {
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
    EACH(name, inference->other_names)
        writer_add(writer, &writer->params, name_usable(writer->arena, name->name), name->value,
                   name->comment);
    if (backends[inference->backend]->has_grids)
        add_geometry(writer);
    else if (uses_openmp(trace->kernel))
        writer_add(writer, &writer->launch, "threads", "[1, 2]", "of OpenMP; each is a case");
    EACH(array, trace->arrays)
        add_array(writer, *array);
}
