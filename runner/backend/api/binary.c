#include "backend/api/binary.h"

#include <string.h>

#include "backend/api/arguments.h"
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
        SERIALIZE(serializer, parameter->set);
        SERIALIZE(serializer, parameter->slot);
    }
    SERIALIZE(serializer, binary->specialization.block);
    SERIALIZE(serializer, binary->specialization.shared_bytes);
    SERIALIZE(serializer, binary->specialization.cluster);
    SERIALIZE_LIST(serializer, binary->specialization.arguments);
    EACH(argument, binary->specialization.arguments) {
        SERIALIZE(serializer, argument->kind);
        SERIALIZE(serializer, argument->value);
    }
    SERIALIZE(serializer, binary->has_bindings);
    serialize_strings(serializer, &binary->folders);
    serialize_string(serializer, &binary->load_flags);
    SERIALIZE_LIST(serializer, binary->samplers);
    EACH(position, binary->samplers)
        SERIALIZE(serializer, *position);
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

static size_t little_endian_32(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
}

/* The mark and a NUL, then a kind and four bytes of size for each parameter, then ';' and whether
 * the result is an integer. With debug information the mark appears in other places too, where no
 * valid list follows. */
bool binary_find_signature(struct binary *binary, struct failure *failure) {
    static const char mark[] = "KS_SIGNATURE:";
    const char *next = text_string(&binary->code), *end = next + binary->code.length;
    while ((next = memmem(next, (size_t)(end - next), mark, sizeof mark))) {
        binary->parameters.count = 0;
        for (next += sizeof mark; end - next > 5 && *next && strchr("pFDirsCTS", *next); next += 5)
            LIST_ADD(&binary->arena, binary->parameters,
                     (struct parameter){(enum parameter_kind)next[0],
                                        .size = little_endian_32(next + 1)});
        if (*next == ';') {
            binary->returns_integer = next[1];
            return true;
        }
    }
    return failure_set(failure, STATUS_COMPILE_ERROR,
                       "the compiler dropped the kernel's signature");
}

static const char *describe(struct arena *arena, const struct parameter *parameter) {
    switch (parameter->kind) {
    case PARAMETER_POINTER: return "a pointer";
    case PARAMETER_FLOAT_POINTER: return "a pointer to float";
    case PARAMETER_DOUBLE_POINTER: return "a pointer to double";
    case PARAMETER_INTEGER: return arena_format(arena, "an integer of %zu bytes", parameter->size);
    case PARAMETER_REAL:
        return parameter->size == 4   ? "a float"
               : parameter->size == 8 ? "a double"
                                      : "a real number of another size";
    case PARAMETER_BYTES: return arena_format(arena, "%zu bytes", parameter->size);
    case PARAMETER_LOCAL: return "a local array";
    case PARAMETER_CONSTANT: return "a buffer in constant memory";
    case PARAMETER_TEXTURE: return "a texture";
    case PARAMETER_SHARED: return "a table in shared memory";
    case PARAMETER_IMAGE: return arena_format(arena, "a %zu-D image", parameter->size);
    case PARAMETER_WRITTEN_IMAGE:
        return arena_format(arena, "a %zu-D image to write", parameter->size);
    default:
        return parameter->size
                   ? arena_format(arena, "a struct or vector of %zu bytes", parameter->size)
                   : "a value that is no pointer and no plain number";
    }
}

static bool takes_buffer(const struct parameter *parameter, const struct buffer *buffer) {
    bool is_plain = !placement_is_table(buffer->placement);
    /* Bytes and 16-bit values are often moved several at a time, as a wider type. */
    bool is_packed = dtypes[buffer->type].size < 4;
    switch (parameter->kind) {
    case PARAMETER_POINTER: return is_plain;
    case PARAMETER_FLOAT_POINTER:
        return is_plain && (dtype_part(buffer->type) == TYPE_FLOAT || is_packed);
    case PARAMETER_DOUBLE_POINTER:
        return is_plain && (dtype_part(buffer->type) == TYPE_DOUBLE || is_packed);
    case PARAMETER_CONSTANT:
        return buffer->placement == PLACEMENT_CONSTANT || !buffer->placement_is_stated;
    case PARAMETER_TEXTURE: return buffer->placement == PLACEMENT_TEXTURE;
    case PARAMETER_SHARED: return buffer->placement == PLACEMENT_SHARED;
    default: return false;
    }
}

static bool takes_scalar(const struct parameter *parameter, enum dtype type) {
    const struct dtype_info *info = &dtypes[type];
    if (parameter->kind == PARAMETER_UNKNOWN)
        return !parameter->size || parameter->size == info->size;
    /* No language here has all the narrow reals built in: they are structs, or bits. */
    bool by_size = info->is_real && info->size <= 2 &&
                   (parameter->kind == PARAMETER_OTHER || parameter->kind == PARAMETER_INTEGER);
    return parameter->size == info->size &&
           (by_size || parameter->kind == (info->is_real ? PARAMETER_REAL : PARAMETER_INTEGER));
}

static bool takes_value(const struct parameter *parameter, size_t size) {
    return (parameter->kind == PARAMETER_OTHER || parameter->kind == PARAMETER_UNKNOWN) &&
           (!parameter->size || parameter->size == size);
}

/* In CUDA an image is a 64-bit integer, and in an OpenCL call it is a pointer. */
static bool takes_image(const struct parameter *parameter, const struct argument *image,
                        const struct buffer *buffers, bool is_call) {
    size_t extent[3];
    if (parameter->kind != PARAMETER_IMAGE && parameter->kind != PARAMETER_WRITTEN_IMAGE)
        return (parameter->kind == PARAMETER_INTEGER && parameter->size == sizeof(uint64_t)) ||
               (parameter->kind == PARAMETER_POINTER && is_call);
    return parameter->size == image_extent(&buffers[image->members.items->buffer], extent) &&
           (parameter->kind == PARAMETER_IMAGE || image->sampler.is_writable);
}

static bool takes(const struct parameter *parameter, const struct argument *argument,
                  const struct buffer *buffers, bool is_call) {
    if (parameter->kind == PARAMETER_BYTES)
        return parameter->size == argument_size(argument) ||
               (argument->kind == ARGUMENT_TENSOR_MAP && parameter->size == sizeof(void *));
    switch (argument->kind) {
    case ARGUMENT_BUFFER: return takes_buffer(parameter, &buffers[argument->buffer]);
    case ARGUMENT_SCALAR: return takes_scalar(parameter, argument->type);
    case ARGUMENT_STREAM:
    case ARGUMENT_POINTERS: return parameter->kind == PARAMETER_POINTER;
    case ARGUMENT_LOCAL: return parameter->kind == PARAMETER_LOCAL;
    case ARGUMENT_NULL: return takes_buffer(parameter, &(struct buffer){.type = TYPE_UINT8});
    case ARGUMENT_IMAGE: return takes_image(parameter, argument, buffers, is_call);
    case ARGUMENT_TENSOR_MAP:
        return parameter->kind == PARAMETER_POINTER || takes_value(parameter, TENSOR_MAP_BYTES);
    default: return takes_value(parameter, argument_size(argument));
    }
}

static const char *describe_argument(struct arena *arena, const struct argument *argument,
                                     const struct buffer *buffers) {
    size_t extent[3];
    switch (argument->kind) {
    case ARGUMENT_BUFFER:
        return arena_format(arena, "a %s buffer of %s",
                            placement_names[buffers[argument->buffer].placement],
                            dtypes[buffers[argument->buffer].type].name);
    case ARGUMENT_SCALAR: return arena_format(arena, "a scalar %s", dtypes[argument->type].name);
    case ARGUMENT_LOCAL: return "a local array";
    case ARGUMENT_STREAM: return "a stream";
    case ARGUMENT_NULL: return "a null pointer";
    case ARGUMENT_POINTERS: return "an array of pointers";
    case ARGUMENT_TENSOR_MAP: return "a tensor map";
    case ARGUMENT_IMAGE:
        return arena_format(arena, "a %zu-D image%s",
                            image_extent(&buffers[argument->members.items->buffer], extent),
                            argument->sampler.is_writable ? "" : " to read");
    default:
        return arena_format(arena, "a %s of %zu bytes", argument->alignment ? "vector" : "struct",
                            argument_size(argument));
    }
}

static bool report_mismatch(size_t position, const struct parameter *parameter,
                            const struct argument *argument, const struct buffer *buffers,
                            struct failure *failure) {
    struct arena arena = {0};
    const char *given = describe_argument(&arena, argument, buffers), *advice = "";
    if (argument->kind == ARGUMENT_BUFFER &&
        placement_is_table(buffers[argument->buffer].placement))
        advice =
            arena_format(&arena, "; declare it as KS_TABLE(%s)", buffers[argument->buffer].name);
    failure_set(failure, STATUS_COMPILE_ERROR,
                "argument %zu (%s) is %s, but the kernel takes %s%s%s%s", position + 1,
                argument->text, given, describe(&arena, parameter), parameter->name ? " as " : "",
                parameter->name ? parameter->name : "", advice);
    arena_release(&arena);
    return false;
}

static size_t count_bindings(const struct binary *binary) {
    return LIST_COUNT(parameter, binary->parameters, parameter_takes_buffer(parameter));
}

const struct parameter *parameter_next(struct parameter_cursor *cursor,
                                       const struct argument *argument) {
    size_t bindings = count_bindings(cursor->binary);
    bool is_scalar = argument->kind == ARGUMENT_SCALAR;
    size_t position = is_scalar ? bindings + cursor->scalars++ : cursor->bindings++;
    return position < (is_scalar ? cursor->binary->parameters.count : bindings)
               ? &cursor->binary->parameters.items[position]
               : NULL;
}

static bool counts_agree(size_t taken, size_t given, const char *what, struct failure *failure) {
    return taken == given || failure_set(failure, STATUS_COMPILE_ERROR,
                                         "the kernel takes %zu %s%s, and args gives it %zu", taken,
                                         what, taken == 1 ? "" : "s", given);
}

static bool shader_accepts(const struct binary *binary, argument_list arguments,
                           const struct buffer *buffers, struct failure *failure) {
    struct parameter_cursor counted = {.binary = binary}, cursor = counted;
    size_t bindings = count_bindings(binary);
    EACH_LEAF(leaf, arguments)
        parameter_next(&counted, leaf);
    if (!counts_agree(bindings, counted.bindings, "buffer", failure)) {
        for (size_t i = 0; i < bindings; i++)
            failure_explain(failure, "; binding %u is %s", binary->parameters.items[i].slot,
                            binary->parameters.items[i].name);
        return false;
    }
    if (!counts_agree(binary->parameters.count - bindings, counted.scalars, "scalar", failure))
        return false;
    for (size_t i = 0; i < arguments.count; i++) {
        argument_list one = {&arguments.items[i], 1, 0};
        EACH_LEAF(leaf, one) {
            const struct parameter *parameter = parameter_next(&cursor, leaf);
            if (leaf->kind == ARGUMENT_STREAM || !takes(parameter, leaf, buffers, false))
                return report_mismatch(i, parameter, leaf, buffers, failure);
        }
    }
    return true;
}

bool binary_accepts(const struct binary *binary, const struct operation *operation,
                    const struct buffer *buffers, struct failure *failure) {
    size_t count = operation->arguments.count;
    if (binary_is_python(binary) || binary->specialization.block)
        return true;
    if (binary->has_bindings)
        return shader_accepts(binary, operation->arguments, buffers, failure);
    if (!counts_agree(binary->parameters.count, count, "argument", failure))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!takes(&binary->parameters.items[i], &operation->arguments.items[i], buffers,
                   operation->kind == OPERATION_CALL))
            return report_mismatch(i, &binary->parameters.items[i], &operation->arguments.items[i],
                                   buffers, failure);
    return true;
}

static struct argument specialize(struct specialized_argument wanted,
                                  const struct operation *operation, size_t blocks) {
    if (wanted.kind == ARGUMENT_SCALAR)
        return (struct argument){ARGUMENT_SCALAR, .type = TYPE_UINT64, .scalar = wanted.value};
    if (wanted.kind == ARGUMENT_WORKSPACE)
        return (struct argument){ARGUMENT_WORKSPACE, .local_bytes = wanted.value * blocks};
    EACH_LEAF(leaf, operation->arguments)
        if (!wanted.value--)
            return *leaf;
    return (struct argument){.kind = ARGUMENT_NULL};
}

/* The operation's grid counts instances of the program, and each instance is a cluster. */
const struct operation *binary_operation(const struct binary *binary,
                                         const struct operation *operation, struct arena *arena) {
    const struct specialization *wanted = &binary->specialization;
    if (!wanted->block)
        return operation;
    struct operation *whole = arena_new(arena, 1, sizeof *whole);
    *whole = *operation;
    struct launch *launch = &whole->launch;
    launch->shared_bytes = wanted->shared_bytes;
    bool has_clusters = wanted->cluster[0] * wanted->cluster[1] * wanted->cluster[2] > 1;
    size_t blocks = 1;
    for (size_t i = 0; i < COUNT_OF(launch->grid); i++) {
        launch->block[i] = i ? 1 : wanted->block;
        launch->cluster[i] = has_clusters ? wanted->cluster[i] : 0;
        blocks *= launch->grid[i] *= wanted->cluster[i];
    }
    whole->arguments = (argument_list){0};
    EACH(argument, wanted->arguments)
        LIST_ADD(arena, whole->arguments, specialize(*argument, operation, blocks));
    return whole;
}
