#include "job/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const char MAGIC[] = "\x93NUMPY";

enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION_BYTES = 2, NEWEST_VERSION = 3 };

bool npy_has_magic(struct file_view file) {
    return file.size >= MAGIC_BYTES && memcmp(file.bytes, MAGIC, MAGIC_BYTES) == 0;
}

static bool take(const char **next, const char *token) {
    *next += strspn(*next, " \t\n");
    bool found = string_starts(*next, token);
    *next += found ? strlen(token) : 0;
    return found;
}

static bool take_quote(const char **next) {
    return take(next, "'") || take(next, "\"");
}

static bool take_type(const char **next, struct npy_header *header) {
    if (!take_quote(next))
        return false;
    header->is_big_endian = **next == '>';
    *next += **next && strchr("<>|=", **next);
    if (!**next || !strchr("biufcV", **next))
        return false;
    size_t length = 1 + strspn(*next + 1, "0123456789");
    if (length >= sizeof header->type)
        return false;
    snprintf(header->type, sizeof header->type, "%.*s", (int)length, *next);
    header->element_size = strtoul(header->type + 1, NULL, 10);
    *next += length;
    return header->element_size && take_quote(next);
}

static bool take_order(const char **next, struct npy_header *header) {
    header->is_fortran_order = take(next, "True");
    return header->is_fortran_order || take(next, "False");
}

static bool take_shape(const char **next, struct npy_header *header) {
    header->count = 1;
    if (!take(next, "("))
        return false;
    for (bool more = true; !take(next, ")"); more = take(next, ",")) {
        if (!more || !isdigit((unsigned char)**next) || header->rank == NPY_MAX_DIMENSIONS)
            return false;
        char *end;
        size_t length = strtoul(*next, &end, 10);
        *next = end + (*end == 'L'); /* as Python 2 wrote it */
        if (__builtin_mul_overflow(header->count, length, &header->count))
            return false;
        header->shape[header->rank++] = length;
    }
    return true;
}

static const struct key {
    const char *name;
    bool (*take_value)(const char **next, struct npy_header *header);
} keys[] = {{"descr", take_type}, {"fortran_order", take_order}, {"shape", take_shape}};

/* Each key comes once, in any order. */
static bool take_dict(const char *next, struct npy_header *header) {
    bool seen[COUNT_OF(keys)] = {0}, more = take(&next, "{");
    for (size_t entry = 0; entry < COUNT_OF(keys); entry++) {
        if (!more || !take_quote(&next))
            return false;
        size_t key = 0;
        while (key < COUNT_OF(keys) && (seen[key] || !take(&next, keys[key].name)))
            key++;
        if (key == COUNT_OF(keys) || !take_quote(&next) || !take(&next, ":") ||
            !keys[key].take_value(&next, header))
            return false;
        seen[key] = true;
        more = take(&next, ",");
    }
    return take(&next, "}");
}

bool npy_read_header(struct file_view file, struct npy_header *header, struct error *error) {
    if (!npy_has_magic(file))
        return error_set(error, "it is not a .npy file");
    unsigned version = file.size > MAGIC_BYTES ? file.bytes[MAGIC_BYTES] : 1;
    if (!version || version > NEWEST_VERSION)
        return error_set(error, "it is of version %u of the format, which is unknown", version);
    size_t width = version == 1 ? 2 : 4, start = MAGIC_BYTES + VERSION_BYTES + width, length = 0;
    if (file.size >= start)
        memcpy(&length, file.bytes + start - width, width);
    if (!length || length > file.size - start)
        return error_set(error, "its header is cut short");
    *header = (struct npy_header){.offset = start + length};
    struct text dict = {0};
    text_add_bytes(&dict, file.bytes + start, length);
    bool is_plain = take_dict(dict.bytes, header);
    text_release(&dict);
    if (!is_plain)
        return error_set(error, "it holds no plain array of numbers");
    size_t size;
    if (__builtin_mul_overflow(header->count, header->element_size, &size) ||
        size != file.size - header->offset)
        return error_set(error, "its size does not match the shape and type in its header");
    return true;
}

bool npy_element_type(const char *code, enum dtype *type) {
    for (enum dtype each = 0; each < TYPE_COUNT && !string_equal(code, "V1"); each++)
        if (string_equal(code, dtypes[each].npy)) {
            *type = each;
            return true;
        }
    return false;
}

bool npy_holds(const char *code, enum dtype type) {
    /* Reals that NumPy lacks are also saved as their bits, and bools as bytes. */
    static const struct {
        enum dtype type;
        const char *code;
    } others[] = {{TYPE_BFLOAT16, "u2"}, {TYPE_FP8_E4M3, "u1"}, {TYPE_FP8_E5M2, "u1"},
                  {TYPE_FP8_E5M2, "V1"}, {TYPE_UINT8, "b1"},    {TYPE_BOOL, "u1"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].type == type && string_equal(others[i].code, code))
            return true;
    return string_equal(code, dtypes[type].npy);
}

/* In Fortran order the first index runs fastest, and in C order the last. */
static size_t stored_position(const struct npy_header *header, size_t position) {
    if (!header->is_fortran_order)
        return position;
    size_t stored = 0;
    for (size_t dimension = header->rank; dimension--;) {
        stored = stored * header->shape[dimension] + position % header->shape[dimension];
        position /= header->shape[dimension];
    }
    return stored;
}

bool npy_arrange(struct file_view *view, struct error *error) {
    struct npy_header header;
    if (!npy_read_header(*view, &header, error))
        return false;
    if (!header.is_big_endian && !(header.is_fortran_order && header.rank > 1))
        return true;
    struct file_view stored = *view;
    unsigned char *copy =
        mmap(NULL, stored.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return error_errno(error, "there is no room to rearrange it");
    size_t size = header.element_size,
           part = *header.type == 'c' && size % 2 == 0 ? size / 2 : size;
    for (size_t i = 0; i < header.count; i++) {
        const unsigned char *from =
            stored.bytes + header.offset + stored_position(&header, i) * size;
        unsigned char *to = copy + header.offset + i * size;
        for (size_t byte = 0; byte < size; byte++)
            to[byte] =
                from[header.is_big_endian ? byte - byte % part + (part - 1 - byte % part) : byte];
    }
    view->bytes = copy;
    file_view_release(&stored);
    return true;
}
