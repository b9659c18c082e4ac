/* Data files: raw elements, or NumPy's .npy, whose header is a Python dict in text. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "matrix/files.h"

static const char NPY_MAGIC[] = "\x93NUMPY";

/* What follows "'key':" in the header, or "". */
static const char *npy_field(const char *header, const char *key) {
    const char *found = strstr(header, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " ") : "";
}

/* The number of elements, and of dimensions longer than 1. */
static double npy_count(const char *shape, int *long_dimensions) {
    double count = 1;
    for (char *end; *shape && *shape != ')'; shape = end > shape ? end : shape + 1) {
        double length = (double)strtoull(shape, &end, 10);
        count *= end > shape ? length : 1;
        *long_dimensions += length > 1;
    }
    return count;
}

static bool read_npy(struct arena *arena, const struct file_view *view, struct data_header *data,
                     struct error *error) {
    size_t width = view->size > 6 && view->bytes[6] == 1 ? 2 : 4, start = 8 + width, length = 0;
    if (view->size >= start)
        memcpy(&length, view->bytes + 8, width);
    if (!length || length > view->size - start)
        return error_set(error, "its header is cut short");
    const char *header = arena_copy(arena, view->bytes + start, length);
    const char *type = npy_field(header, "'descr'"), *shape = npy_field(header, "'shape'");
    if (*type != '\'' || !type[1] || *shape != '(')
        return error_set(error, "it holds no plain array of numbers");
    if (type[1] == '>')
        return error_set(error, "it is big-endian");
    int long_dimensions = 0;
    double count = npy_count(shape, &long_dimensions);
    if (long_dimensions > 1 && string_starts(npy_field(header, "'fortran_order'"), "True"))
        return error_set(error, "it is in Fortran order; save numpy.ascontiguousarray(...) of it");
    data->npy_type = arena_copy(arena, type + 2, strcspn(type + 2, "'"));
    data->offset = start + length;
    data->size = view->size - data->offset;
    double element_size = *data->npy_type ? strtod(data->npy_type + 1, NULL) : 0;
    return count * element_size == (double)data->size ||
           error_set(error, "its size does not match the shape and type in its header");
}

static bool read_header(struct files *files, const char *path, struct data_header *data,
                        struct error *error) {
    const char *full = path_join(files->arena, files->folder, path);
    struct file_view view = {0};
    if (!file_view_init(&view, full, error))
        return false;
    *data = (struct data_header){path_tidy(files->arena, full), .size = view.size};
    bool is_npy =
        view.size >= strlen(NPY_MAGIC) && !memcmp(view.bytes, NPY_MAGIC, strlen(NPY_MAGIC));
    bool ok = is_npy ? read_npy(files->arena, &view, data, error)
                     : !string_ends(path, ".npy") || error_set(error, "it is not a .npy file");
    file_view_release(&view);
    return ok || error_set(error, "cannot use %s: %s", path, error->message);
}

static bool check_type(const struct data_header *data, const char *path,
                       const struct buffer *buffer, struct location at, struct error *error) {
    const struct element_info *wanted = &element_types[buffer->type];
    const char *code = data->npy_type, *held = code;
    if (!code || string_equal(code, wanted->npy) ||
        (buffer->type == TYPE_BFLOAT16 && string_equal(code, "u2")) ||
        (buffer->type == TYPE_UINT8 && string_equal(code, "b1")))
        return true;
    for (enum element_type type = 0; type < TYPE_COUNT; type++)
        held = string_equal(code, element_types[type].npy) ? element_types[type].name : held;
    error_at(error, at, "%s holds %s, and the buffer '%s' is of %s", path, held, buffer->name,
             wanted->name);
    return error_hint(error, "save it with .astype('%s'), or change the buffer's type",
                      wanted->npy);
}

bool files_data(struct files *files, const char *path, const struct buffer *buffer,
                struct location at, struct data_file *file, struct error *error) {
    size_t position;
    if (!hash_index_find(&files->data_index, hash_string(0, path), &position)) {
        struct data_header header;
        if (!read_header(files, path, &header, error))
            return error_at(error, at, "%s", error->message);
        position = hash_index_add(&files->data_index, hash_string(0, path), files->data.count);
        LIST_ADD(files->arena, files->data, header);
    }
    const struct data_header *data = &files->data.items[position];
    *file = (struct data_file){data->path, data->offset};
    if (!check_type(data, path, buffer, at, error))
        return false;
    return data->size == buffer_bytes(buffer) ||
           error_at(error, at, "%s holds %.15g elements, and the buffer '%s' has %zu", path,
                    (double)data->size / (double)element_types[buffer->type].size, buffer->name,
                    buffer->count);
}
