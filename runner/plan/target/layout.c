#include "plan/target/layout.h"

#include <string.h>

#include "job/npy.h"

/* Finds the header of the buffer's first .npy file. `key` is what the buffer leaves out. */
static bool find_npy(const struct target *target, const struct buffer_spec *spec,
                     struct bindings *bindings, const char *key, struct data_header *found,
                     struct error *error) {
    const struct template *paths[] = {&spec->file, &spec->expected};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!paths[i]->parts.count)
            continue;
        struct arena arena = {0};
        const char *path = template_fill(&arena, paths[i], bindings, LANGUAGE_COUNT, error);
        const struct data_header *header = path ? files_header(target->files, path, error) : NULL;
        bool is_named = path != NULL;
        arena_release(&arena);
        if (!header)
            return is_named && error_at(error, paths[i]->at, "%s", error->message);
        *found = *header;
        if (header->npy_type)
            return true;
    }
    error_at(error, spec->at, "'%s' needs '%s', because %s is no .npy file", spec->name, key,
             found->path);
    return error_hint(error, "a raw file holds only the elements; numpy.save adds type and shape");
}

bool layout_refuse_vector(const char *type_name, struct location at, struct error *error) {
    static const char *const widths[] = {"2", "3", "4", "8", "16"};
    enum dtype type;
    for (size_t i = 0; type_name && !dtype_spelling(type_name) && i < COUNT_OF(widths); i++) {
        char element[16];
        if (!string_ends(type_name, widths[i]))
            continue;
        snprintf(element, sizeof element, "%.*s", (int)(strlen(type_name) - strlen(widths[i])),
                 type_name);
        if (!dtype_named(element, &type))
            continue;
        error_at(error, at, "a buffer cannot have the vector type %s", type_name);
        return error_hint(error,
                          "for n vectors write type: %s, count: %s * n%s; the kernel can still "
                          "take a %s *",
                          element, widths[i], *widths[i] == '3' ? " (in OpenCL, 4 * n)" : "",
                          type_name);
    }
    return true;
}

bool layout_type(const struct target *target, const struct buffer_spec *spec,
                 struct bindings *bindings, enum dtype *type, struct error *error) {
    struct value value;
    if (spec->type)
        return bindings_evaluate(bindings, spec->type, &value, error) &&
               (value.kind != VALUE_WORD ||
                layout_refuse_vector(value.word, spec->type->at, error)) &&
               bindings_type(bindings, spec->type, type, error);
    struct data_header header = {0};
    if (!find_npy(target, spec, bindings, "type", &header, error))
        return false;
    if (npy_element_type(header.npy_type, type))
        return true;
    error_at(error, spec->at, "'%s' needs 'type', because %s holds elements of the kind '%s'",
             spec->name, header.path, header.npy_type);
    return error_hint(error, "%s",
                      string_equal(header.npy_type, "V1")
                          ? "write type: fp8_e4m3 or type: fp8_e5m2"
                          : "ksweep has no such type, so convert the array with .astype");
}

static bool add_dimension(struct bindings *bindings, const struct expr *expr, const char *what,
                          struct buffer *buffer, struct error *error) {
    struct value value;
    size_t *length = &buffer->shape[buffer->rank++];
    return bindings_evaluate(bindings, expr, &value, error) &&
           value_to_size(value, 1, what, expr->at, length, error) &&
           ((!__builtin_mul_overflow(buffer->count, *length, &buffer->count) &&
             buffer->count <= INT64_MAX) ||
            error_at(error, expr->at, "the size of '%s' in bytes overflows", buffer->name));
}

static bool shape_of_file(const struct target *target, const struct buffer_spec *spec,
                          struct bindings *bindings, struct buffer *buffer, struct error *error) {
    struct data_header header = {0};
    if (!find_npy(target, spec, bindings, "count", &header, error))
        return false;
    buffer->rank = header.rank;
    memcpy(buffer->shape, header.shape, sizeof buffer->shape);
    for (size_t i = 0; i < header.rank; i++)
        buffer->count *= header.shape[i];
    return buffer->count || error_at(error, spec->at, "%s holds no elements", header.path);
}

bool layout_shape(const struct target *target, const struct buffer_spec *spec,
                  struct bindings *bindings, struct buffer *buffer, struct error *error) {
    buffer->count = 1;
    buffer->rank = 0;
    if (!buffer_spec_has_size(spec))
        return shape_of_file(target, spec, bindings, buffer, error);
    if (!spec->shape.count)
        return add_dimension(bindings, spec->count, "a count", buffer, error);
    EACH(dimension, spec->shape)
        if (!add_dimension(bindings, *dimension, "a dimension", buffer, error))
            return false;
    struct buffer flat = {buffer->name, .count = 1};
    return !spec->count ||
           (add_dimension(bindings, spec->count, "a count", &flat, error) &&
            (flat.count == buffer->count ||
             error_at(error, spec->count->at, "the count of '%s' is %zu, and its shape holds %zu",
                      buffer->name, flat.count, buffer->count)));
}
