#include "backend/api/binary.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/serializer.h"

struct trailer {
    size_t code_size;
    uint64_t hash; /* of all that comes before the trailer */
};

static void wire_description(struct wire *wire, struct binary *binary) {
    wire_string(wire, &binary->entry);
    wire_string(wire, &binary->compiler);
    wire_string(wire, &binary->tool.name);
    wire_string(wire, &binary->tool.identity);
    WIRE(wire, binary->spilled_bytes);
    WIRE(wire, binary->returns_integer);
    WIRE(wire, binary->code_hash);
    WIRE_LIST(wire, binary->parameters);
    EACH(parameter, binary->parameters) {
        WIRE(wire, parameter->kind);
        WIRE(wire, parameter->size);
        wire_string(wire, &parameter->name);
    }
    WIRE_LIST(wire, binary->dependencies);
    EACH(dependency, binary->dependencies) {
        wire_string(wire, &dependency->path);
        WIRE(wire, dependency->hash);
    }
}

bool binary_write(const struct binary *binary, const char *path, struct error *error) {
    struct wire wire = {0};
    wire_bytes(&wire, binary->code.bytes, binary->code.length);
    wire_description(&wire, (struct binary *)binary);
    struct trailer trailer = {binary->code.length,
                              hash_bytes(0, wire.bytes.bytes, wire.bytes.length)};
    WIRE(&wire, trailer);
    bool ok = file_write(path, wire.bytes.bytes, wire.bytes.length, error);
    wire_release(&wire);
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
    struct wire wire = wire_reading(binary->code.bytes + trailer.code_size,
                                    size - trailer.code_size, &binary->arena);
    wire_description(&wire, binary);
    text_truncate(&binary->code, trailer.code_size);
    return !wire.is_damaged || error_set(error, "%s is damaged", path);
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
