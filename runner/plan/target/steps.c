#include "plan/target/steps.h"

#include <string.h>

#include "experiment/keys_and_defaults.h"
#include "plan/target/arguments.h"
#include "plan/target/tasks.h"

/* What one step is read with. */
struct step_reader {
    struct step *step;
    struct arena *arena;
    struct lookup_scope values;
    struct argument_reader arguments;
    struct errors *errors;
    const struct node *parent; /* the section that a setup or reference inherits from, else NULL */
};

static bool read_code(const struct step_reader *reader, const struct node *node,
                      struct template *template, struct error *error) {
    return !node || ((!node->text || node_check_code(node, error)) &&
                     template_parse(&reader->values, node, template, error));
}

/* A list is taken item by item; a single text is split at its spaces, as a shell would. */
static struct node words_of(const struct step_reader *reader, const struct node *section,
                            const char *key) {
    struct arena *arena = reader->arena;
    struct errors *errors = reader->errors;
    const struct node *node = NULL;
    if (!errors_try(errors, section_for_backend(arena, section, key, reader->step->source_backend,
                                                &node, errors->error)) ||
        !node)
        return (struct node){0};
    struct node words = *node_as_list(arena, node->text ? NULL : node);
    for (const char *text = node->text; text && *(text += strspn(text, " \t\n"));) {
        size_t length = strcspn(text, " \t\n");
        struct location at = node->at;
        at.column += (unsigned)(text - node->text) + node->is_quoted;
        LIST_ADD(arena, words.items, node_scalar(arena, arena_copy(arena, text, length), at));
        text += length;
    }
    return words;
}

static void read_word(const struct step_reader *reader, const struct node *word,
                      template_list *templates) {
    struct template template;
    if (errors_try(reader->errors, read_code(reader, word, &template, reader->errors->error)))
        LIST_ADD(reader->arena, *templates, template);
}

static void read_words(const struct step_reader *reader, const char *key,
                       template_list *templates) {
    struct node words = words_of(reader, reader->step->section, key);
    EACH(word, words.items)
        read_word(reader, *word, templates);
}

/* A setup or reference inherits `libs` and no `flags`, but needs the folders of those libs. */
static void read_library_folders(const struct step_reader *reader) {
    const struct node *libs = node_get(reader->step->section, "libs");
    if (!reader->parent || !libs || libs != node_get(reader->parent, "libs"))
        return;
    struct node words = words_of(reader, reader->parent, "flags");
    const char *before = NULL;
    EACH(word, words.items) {
        const char *text = (*word)->text;
        if (text && (string_starts(text, "-L") || string_equal(before, "-L")))
            read_word(reader, *word, &reader->step->flags);
        before = text;
    }
}

static void read_copy(const struct step_reader *reader) {
    enum { ENDS = 2 }; /* the table's first fields; its sizes follow */
    struct step *step = reader->step;
    struct errors *errors = reader->errors;
    const struct node *copy =
        fields_sift(reader->arena, node_get(step->own, "copy"), copy_fields, "a copy", 0, errors);
    for (size_t i = 0; i < ENDS; i++) {
        const struct node *node = node_get(copy, copy_fields[i].name);
        struct argument_spec end;
        if (node && errors_try(errors, argument_read_pointer(&reader->arguments, node, &end,
                                                             errors->error)))
            LIST_ADD(reader->arena, step->arguments, end);
    }
    bool has[COPY_SIZES];
    for (size_t i = 0; i < COPY_SIZES; i++) {
        const struct node *node = node_get(copy, copy_fields[ENDS + i].name);
        has[i] = node != NULL;
        errors_try(errors, lookup_expr(&reader->values, node, &step->sizes[i], errors->error));
    }
    bool has_rows =
        has[COPY_WIDTH] || has[COPY_HEIGHT] || has[COPY_FROM_PITCH] || has[COPY_TO_PITCH];
    if (has_rows && !(has[COPY_WIDTH] && has[COPY_HEIGHT] && !has[COPY_COUNT]) &&
        !copy->is_incomplete)
        errors_try(errors,
                   error_at(errors->error, copy->at,
                            "a copy takes 'count', or else 'width' and 'height' with any pitches"));
}

static void read_program(const struct step_reader *reader) {
    struct step *step = reader->step;
    struct errors *errors = reader->errors;
    struct error *error = errors->error;
    const char *key = node_get(step->own, "call") ? "call" : "kernel";
    const struct node *kernel;
    if (step->paths)
        EACH(path, step->paths->items) {
            if (step->source.parts.count)
                LIST_ADD(reader->arena, step->joined, step->source);
            errors_try(errors, template_parse(&reader->values, *path, &step->source, error));
        }
    errors_try(errors, section_for_backend(reader->arena, step->section, key, step->source_backend,
                                           &kernel, error) &&
                           read_code(reader, kernel, &step->kernel, error));
    read_words(reader, "flags", &step->flags);
    read_library_folders(reader);
    read_words(reader, "libs", &step->libs);
    step->arguments = arguments_read(&reader->arguments, node_get(step->section, "args"));
}

static void read_step(const struct step_reader *reader) {
    struct step *step = reader->step;
    struct errors *errors = reader->errors;
    errors_try(errors, lookup_expr(&reader->values, node_get(step->section, "stream"),
                                   &step->stream, errors->error));
    errors_try(errors, lookup_expr(&reader->values, node_get(step->section, "device"),
                                   &step->device, errors->error));
    errors_try(errors, template_parse(&reader->values, node_get(step->section, "name"), &step->name,
                                      errors->error));
    if (step->kind == OPERATION_COPY)
        read_copy(reader);
    else
        read_program(reader);
}

static const struct node *parent_section(const struct target *target, enum scope scope) {
    const struct node *root = target->experiment->root;
    if (scope == SCOPE_CASE)
        return NULL;
    return node_get(root, scope_keys[scope]) ? root : target->variant->section;
}

void target_read_steps(struct target *target, enum scope scope, struct errors *errors) {
    const struct symbols *symbols = &target->symbols;
    const struct task *task = &target->tasks[scope];
    string_list buffers = {0};
    if (!target_has(target, scope))
        return;
    EACH(buffer, target->buffers)
        LIST_ADD(symbols->arena, buffers,
                 buffer->scope == SCOPE_CASE || buffer->scope == scope ? buffer->name : NULL);
    for (size_t i = 0; scope == SCOPE_CHECK && i < target->buffers.count; i++) {
        const struct buffer_spec *buffer = &target->buffers.items[i];
        bool has_version = buffer->scope == SCOPE_CASE && buffer->role != ROLE_SCRATCH;
        LIST_ADD(symbols->arena, buffers,
                 has_version ? arena_format(symbols->arena, "reference.%s", buffer->name) : NULL);
    }
    EACH(each, task->all) {
        struct step *step = *each;
        if (step->is_group)
            continue;
        read_step(&(struct step_reader){step,
                                        symbols->arena,
                                        {symbols, .scope = step->scope},
                                        {step, {symbols, step->scope, .extras = buffers}, errors},
                                        errors,
                                        parent_section(target, scope)});
        target->uses_streams |= step->stream || step->device || step->kind == OPERATION_CALL;
    }
}
