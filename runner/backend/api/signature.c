/* Arguments against parameters. A driver would take most mismatches without a word. */
#include "backend/api/binary.h"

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
    case PARAMETER_LOCAL: return "a local array";
    case PARAMETER_CONSTANT: return "a buffer in constant memory";
    case PARAMETER_TEXTURE: return "a texture";
    case PARAMETER_SHARED: return "a table in shared memory";
    default: return "a value that is no pointer and no plain number";
    }
}

static bool takes_buffer(const struct parameter *parameter, const struct buffer *buffer) {
    bool is_plain = !placement_is_table(buffer->placement);
    /* Bytes and 16-bit values are often moved several at a time, as a wider type. */
    bool is_packed = dtypes[buffer->type].size < 4;
    switch (parameter->kind) {
    case PARAMETER_POINTER: return is_plain;
    case PARAMETER_FLOAT_POINTER: return is_plain && (buffer->type == TYPE_FLOAT || is_packed);
    case PARAMETER_DOUBLE_POINTER: return is_plain && (buffer->type == TYPE_DOUBLE || is_packed);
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
        return true;
    /* No language here has both 16-bit reals built in: they are structs, or bits. */
    bool by_size = info->is_real && info->size == 2 &&
                   (parameter->kind == PARAMETER_OTHER || parameter->kind == PARAMETER_INTEGER);
    return parameter->size == info->size &&
           (by_size || parameter->kind == (info->is_real ? PARAMETER_REAL : PARAMETER_INTEGER));
}

static bool takes(const struct parameter *parameter, const struct argument *argument,
                  const struct buffer *buffers) {
    switch (argument->kind) {
    case ARGUMENT_BUFFER: return takes_buffer(parameter, &buffers[argument->buffer]);
    case ARGUMENT_SCALAR: return takes_scalar(parameter, argument->type);
    case ARGUMENT_STREAM: return parameter->kind == PARAMETER_POINTER;
    default: return parameter->kind == PARAMETER_LOCAL;
    }
}

static bool report_mismatch(size_t position, const struct parameter *parameter,
                            const struct argument *argument, const struct buffer *buffers,
                            struct failure *failure) {
    struct arena arena = {0};
    const char *given = argument->kind == ARGUMENT_LOCAL ? "a local array" : "a stream";
    const char *advice = "";
    if (argument->kind == ARGUMENT_SCALAR)
        given = arena_format(&arena, "a scalar %s", dtypes[argument->type].name);
    if (argument->kind == ARGUMENT_BUFFER) {
        const struct buffer *buffer = &buffers[argument->buffer];
        given = arena_format(&arena, "a %s buffer of %s", placement_names[buffer->placement],
                             dtypes[buffer->type].name);
        if (placement_is_table(buffer->placement))
            advice = arena_format(&arena, "; declare it as KS_TABLE(%s)", buffer->name);
    }
    failure_set(failure, STATUS_COMPILE_ERROR,
                "argument %zu (%s) is %s, but the kernel takes %s%s%s%s", position + 1,
                argument->text, given, describe(&arena, parameter), parameter->name ? " as " : "",
                parameter->name ? parameter->name : "", advice);
    arena_release(&arena);
    return false;
}

bool binary_accepts(const struct binary *binary, const struct operation *operation,
                    const struct buffer *buffers, struct failure *failure) {
    size_t count = operation->arguments.count;
    if (count != binary->parameters.count)
        return failure_set(
            failure, STATUS_COMPILE_ERROR, "the kernel takes %zu argument%s, and args gives it %zu",
            binary->parameters.count, binary->parameters.count == 1 ? "" : "s", count);
    for (size_t i = 0; i < count; i++)
        if (!takes(&binary->parameters.items[i], &operation->arguments.items[i], buffers))
            return report_mismatch(i, &binary->parameters.items[i], &operation->arguments.items[i],
                                   buffers, failure);
    return true;
}
