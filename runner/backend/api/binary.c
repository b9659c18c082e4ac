#include "backend/api/binary.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/serializer.h"

struct trailer {
    size_t code_size;
    uint64_t hash; /* of all that comes before the trailer */
};

static void serialize_description(struct serializer *serializer, struct binary *binary) {
    serialize_string(serializer, &binary->entry);
    serialize_string(serializer, &binary->compiler);
    serialize_string(serializer, &binary->tool.name);
    serialize_string(serializer, &binary->tool.identity);
    SERIALIZE(serializer, binary->spilled_bytes);
    SERIALIZE(serializer, binary->returns_integer);
    SERIALIZE(serializer, binary->code_hash);
    SERIALIZE_LIST(serializer, binary->parameters);
    EACH(parameter, binary->parameters) {
        SERIALIZE(serializer, parameter->kind);
        SERIALIZE(serializer, parameter->size);
        serialize_string(serializer, &parameter->name);
    }
    SERIALIZE_LIST(serializer, binary->dependencies);
    EACH(dependency, binary->dependencies) {
        serialize_string(serializer, &dependency->path);
        SERIALIZE(serializer, dependency->hash);
    }
}

bool binary_write(const struct binary *binary, const char *path, struct error *error) {
    struct serializer serializer = {0};
    serialize_bytes(&serializer, binary->code.bytes, binary->code.length);
    serialize_description(&serializer, (struct binary *)binary);
    struct trailer trailer = {binary->code.length,
                              hash_bytes(0, serializer.bytes.bytes, serializer.bytes.length)};
    SERIALIZE(&serializer, trailer);
    bool ok = file_write(path, serializer.bytes.bytes, serializer.bytes.length, error);
    serializer_release(&serializer);
    return ok;
}

bool binary_read(struct binary *binary, const char *path, struct error *error) {
    *binary = (struct binary){0};
    struct trailer trailer;
    if (!file_read(path, &binary->code, error))
        return false;
    if (binary->code.length < sizeof trailer)
        return error_set(error, "%s is damaged", path);
    size_t size = binary->code.length - sizeof trailer;
    memcpy(&trailer, binary->code.bytes + size, sizeof trailer);
    if (trailer.code_size > size || trailer.hash != hash_bytes(0, binary->code.bytes, size))
        return error_set(error, "%s is damaged", path);
    struct serializer serializer = serializer_for_reading(binary->code.bytes + trailer.code_size,
                                                          size - trailer.code_size, &binary->arena);
    serialize_description(&serializer, binary);
    text_truncate(&binary->code, trailer.code_size);
    return !serializer.is_damaged || error_set(error, "%s is damaged", path);
}

void binary_release(struct binary *binary) {
    arena_release(&binary->arena);
    text_release(&binary->code);
    *binary = (struct binary){0};
}

/* The mark and a NUL, then a kind and a size for each parameter, then ';' and whether the result
 * is an integer. With debug information the mark appears in other places too, where no valid list
 * follows. */
bool binary_find_signature(struct binary *binary, struct failure *failure) {
    static const char mark[] = "KS_SIGNATURE:";
    const char *next = text_string(&binary->code), *end = next + binary->code.length;
    while ((next = memmem(next, (size_t)(end - next), mark, sizeof mark))) {
        binary->parameters.count = 0;
        for (next += sizeof mark; end - next > 2 && *next && strchr("pFDirsCTS", *next); next += 2)
            LIST_ADD(
                &binary->arena, binary->parameters,
                (struct parameter){(enum parameter_kind)next[0], (unsigned char)next[1], NULL});
        if (*next == ';') {
            binary->returns_integer = next[1];
            return true;
        }
    }
    return failure_set(failure, STATUS_COMPILE_ERROR,
                       "the compiler dropped the kernel's signature");
}
