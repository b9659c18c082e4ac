#include "plan/lower/program.h"

#include "backend/api/interpreter.h"
#include "backend/registry.h"
#include "base/file.h"
#include "plan/inputs/flags.h"
#include "plan/target/python.h"

/* Goes on past a template that fails, and keeps the first error. */
static string_list fill_all(struct arena *arena, template_list templates, struct bindings *bindings,
                            struct error *error, bool *ok) {
    string_list texts = {0};
    struct error later;
    EACH(template, templates) {
        const char *text = template_fill_flag(arena, template, bindings, *ok ? error : &later);
        *ok &= text != NULL;
        LIST_ADD(arena, texts, text ? text : "");
    }
    return texts;
}

bool program_fill_paths(struct arena *arena, const struct step *step, struct bindings *bindings,
                        struct program *program, struct error *error) {
    program->language = step->language;
    EACH(path, step->joined) {
        const char *text = template_fill(arena, path, bindings, LANGUAGE_COUNT, error);
        if (!text)
            return false;
        LIST_ADD(arena, program->joined, text);
    }
    return (program->source = template_fill(arena, &step->source, bindings, LANGUAGE_COUNT, error));
}

bool program_fill_flags(struct arena *arena, const struct step *step, struct bindings *bindings,
                        struct program *program, struct error *error) {
    bool ok = true;
    program->flags = flags_arrange(arena, fill_all(arena, step->flags, bindings, error, &ok));
    program->libs = flags_arrange_libs(arena, fill_all(arena, step->libs, bindings, error, &ok));
    return ok;
}

static bool needs_block(const struct job_maker *maker, const struct step *step, size_t slot) {
    const struct symbols *symbols = &maker->target->symbols;
    bool *needs = arena_new(maker->arena, symbols->all.count, sizeof *needs);
    symbols_mark(symbols, slot, needs);
    return needs[step->launch.block];
}

/* In a list with other words, such as [l1, l2, inf], inf and nan are words too. */
static bool has_only_numbers(const struct symbols *symbols, const struct symbol *symbol) {
    double unused;
    EACH(word, symbol->words)
        if (!value_names_number(value_word(*word), &unused))
            return false;
    return !symbol->expr || symbol->expr->kind != EXPR_NAME ||
           has_only_numbers(symbols, &symbols->all.items[symbol->expr->slot]);
}

/* `true`, `false` and conditions have the value 1 or 0, which Python must get as a bool. */
static bool is_truth_value(const struct symbols *symbols, const struct expr *expr) {
    if (expr && expr->kind == EXPR_NAME)
        return is_truth_value(symbols, symbols->all.items[expr->slot].expr);
    return expr && (expr_is_condition(expr) || (expr->kind == EXPR_LITERAL && expr->name));
}

static struct value as_macro(const struct symbols *symbols, const struct symbol *symbol,
                             enum language_id language, struct value value) {
    double real = value_real(value);
    if (value.is_floating ||
        (value_names_number(value, &real) && has_only_numbers(symbols, symbol)))
        return (struct value){VALUE_REAL, .real = real};
    if (languages[language]->is_interpreted)
        return value.kind == VALUE_INTEGER && is_truth_value(symbols, symbol->expr)
                   ? value_word(value.integer ? "true" : "false")
                   : value;
    /* C's preprocessor would take the word true for 0. */
    bool is_true = value_equal(value, value_word("true"));
    return is_true || value_equal(value, value_word("false")) ? value_integer(is_true) : value;
}

bool program_fill_defines(const struct job_maker *maker, const struct step *step,
                          struct program *program, struct error *error) {
    const struct target *target = maker->target;
    EACH(slot, step->defines) {
        const struct symbol *symbol = &target->symbols.all.items[*slot];
        struct define define = {.name = symbol->name};
        if (!bindings_read(maker->bindings, *slot, &define.value, error))
            return false;
        if (value_equal(define.value, value_word("auto")) && needs_block(maker, step, *slot))
            return error_at(error, symbol->at, "'%s' uses the block size, and the block is 'auto'",
                            symbol->name);
        if (define.value.kind != VALUE_NONE)
            LIST_ADD(maker->arena, program->defines,
                     (struct define){define.name, as_macro(&target->symbols, symbol, step->language,
                                                           define.value)});
    }
    return true;
}

/* A name that is no buffer of this job belongs to another kernel in the source. It only has to
 * compile, and as a texture it fits no argument by mistake. */
static struct source_table table_for(const struct job *job, const char *name) {
    EACH(buffer, job->buffers) {
        if (!string_equal(buffer->name, name))
            continue;
        enum placement placement =
            placement_is_table(buffer->placement) ? buffer->placement : PLACEMENT_GLOBAL;
        bool is_sized = placement == PLACEMENT_CONSTANT || placement == PLACEMENT_SHARED;
        return (struct source_table){name, buffer->type, placement, is_sized ? buffer->count : 0};
    }
    return (struct source_table){name, TYPE_INT32, PLACEMENT_TEXTURE, 0};
}

static bool check_macros(const struct target *target, const struct job *job,
                         const struct source_tree *tree, const struct program *program,
                         struct error *error) {
    EACH_LEAF(argument, job->operations.items[job->operations.count - 1].arguments) {
        if (argument->kind != ARGUMENT_BUFFER)
            continue;
        const struct buffer *buffer = &job->buffers.items[argument->buffer];
        bool is_shared = buffer->placement == PLACEMENT_SHARED;
        bool lacks_table = strings_find(tree->tables, buffer->name) < 0 &&
                           (is_shared || (placement_is_table(buffer->placement) &&
                                          languages[program->language]->needs_table_macros));
        if (!lacks_table && !(is_shared && strings_find(tree->staged, buffer->name) < 0))
            continue;
        error_at(error, target->buffers.items[argument->buffer].stated_placement->at,
                 "%s cannot read '%s' from %s memory: it has no %s(%s)", program->source,
                 buffer->name, placement_names[buffer->placement],
                 lacks_table ? "KS_TABLE" : "KS_STAGE", buffer->name);
        return error_hint(
            error,
            "declare the parameter as KS_TABLE(%s), start with KS_STAGE(%s); and read "
            "it with KS_READ(%s, index)",
            buffer->name, buffer->name, buffer->name);
    }
    return true;
}

/* A compiler only warns of a macro's redefinition, and all cases would get the same code. */
static bool check_defines_hold(const struct target *target, const struct step *step,
                               const struct source_tree *tree, const char *source,
                               struct error *error) {
    EACH(slot, step->defines) {
        const struct symbol *symbol = &target->symbols.all.items[*slot];
        if (strings_find(tree->fixed_macros, symbol->name) < 0)
            continue;
        error_at(error, symbol->at, "%s has its own #define %s, which would replace this one",
                 source, symbol->name);
        return error_hint(error, "put that line between #ifndef %s and #endif", symbol->name);
    }
    return true;
}

/* Only a source that asks for the block's size is compiled again for each. */
static bool define_block(struct arena *arena, const struct step *step, const struct job *job,
                         struct program *program, struct error *error) {
    static const char *const names[] = {"KS_BLOCK_X", "KS_BLOCK_Y", "KS_BLOCK_Z"};
    const size_t *block = job->operations.items[job->operations.count - 1].launch.block;
    if (!block[0]) {
        error_at(error, step->source.at, "%s uses the block size, and the block is 'auto'",
                 program->source);
        return error_hint(error, "give 'block' a size");
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!LIST_ANY(define, program->defines, string_equal(define->name, names[i])))
            LIST_ADD(arena, program->defines,
                     (struct define){names[i], value_integer((int64_t)block[i])});
    return true;
}

static bool add_source(const struct job_maker *maker, const struct step *step,
                       const struct job *job, struct program *program, struct error *error) {
    const struct source_tree *tree = files_source(maker->files, program, step->source.at, error);
    if (!tree || !check_defines_hold(maker->target, step, tree, program->source, error))
        return false;
    /* A reference without a `kernel` is named after its own source, or else after the case's. */
    const struct variant *variant = maker->target->variant;
    if ((step->scope == SCOPE_REFERENCE || (variant->is_reference && step->scope == SCOPE_CASE)) &&
        !step->kernel.parts.count && !tree->may_define_stem && variant->source_stem)
        program->kernel = variant->source_stem;
    program->files = tree->files;
    program->files_hash = tree->hash;
    program->has_hidden_inputs = tree->has_computed_include;
    if (languages[program->language]->is_compiled && program->joined.count)
        return error_at(error, step->source.at, "%s is compiled already, so it cannot be joined",
                        program->source);
    if (program->is_host_code || languages[program->language]->is_interpreted)
        return true;
    EACH(name, tree->tables)
        LIST_ADD(maker->arena, program->tables, table_for(job, *name));
    return check_macros(maker->target, job, tree, program, error) &&
           (!tree->uses_block || define_block(maker->arena, step, job, program, error));
}

static bool check_python_arguments(const struct step *step, const struct job *job,
                                   struct error *error) {
    const struct operation *operation = &job->operations.items[job->operations.count - 1];
    if (backends[job->backend]->kernels_are_host_code)
        return true;
    EACH(argument, operation->arguments)
        if (argument->kind == ARGUMENT_IMAGE || argument->kind == ARGUMENT_TENSOR_MAP)
            return error_at(error, step->source.at, "Python cannot take '%s'; pass its buffer",
                            argument->text);
    return true;
}

/* The flags and libraries that Python inherits are for the experiment's other sources. */
static bool finish_python(const struct job_maker *maker, const struct step *step,
                          const struct job *job, struct program *program, struct error *error) {
    const struct language *language = languages[program->language];
    if (!path_is_python(program->source))
        return true;
    if (!backend_language(backends[job->backend], program->source)->is_interpreted)
        return error_at(error, step->source.at, "Python runs only on cpu and cuda, and not on %s",
                        backends[job->backend]->name);
    if (!language->is_interpreted || program->joined.count)
        return error_at(error, step->source.at, "a Python source is one path that ends in .py");
    program->arrays = language->specializes ? ARRAYS_TORCH : step->arrays;
    program->is_exact = step->task != SCOPE_CASE || maker->target->variant->is_reference;
    program->flags = program->libs = (string_list){0};
    if (language->specializes)
        program->arguments = interpreter_describe(
            maker->arena, &job->operations.items[job->operations.count - 1], job->buffers.items);
    return check_python_arguments(step, job, error);
}

static uint64_t hash_symbols(const struct job *job) {
    uint64_t hash = 0;
    EACH(buffer, job->buffers)
        if (buffer->symbol)
            hash = hash_string(hash + buffer_bytes(buffer), buffer->symbol);
    return hash;
}

struct program *jobs_make_program(const struct job_maker *maker, const struct step *step,
                                  const struct job *job, struct error *error) {
    const struct target *target = maker->target;
    struct bindings *bindings = maker->bindings;

    struct program *program = arena_new(maker->arena, 1, sizeof *program);
    *program = (struct program){step->source_backend, .folder = target->experiment->folder};
    if (!program_fill_paths(maker->arena, step, bindings, program, error))
        return NULL;
    if (!maker->device_set->devices[program->backend] && step->takes_host_memory)
        program->backend = job->backend;
    EACH(argument, job->operations.items[job->operations.count - 1].arguments)
        program->takes_structs |= argument->kind == ARGUMENT_STRUCT;
    program->kernel = step->kernel.parts.count ? template_fill(maker->arena, &step->kernel,
                                                               bindings, step->language, error)
                                               : path_stem(maker->arena, program->source);
    program->is_host_code =
        step->kind == OPERATION_CALL || backends[step->source_backend]->kernels_are_host_code;
    program->uses_caches = job->uses_caches;
    program->symbols_hash = hash_symbols(job);
    struct value compiler;
    if (!program->kernel || !bindings_read(bindings, step->compiler, &compiler, error) ||
        !program_fill_flags(maker->arena, step, bindings, program, error) ||
        !program_fill_defines(maker, step, program, error) ||
        !finish_python(maker, step, job, program, error) ||
        !add_source(maker, step, job, program, error))
        return NULL;
    program->compiler = value_string(maker->arena, compiler);
    return program;
}
