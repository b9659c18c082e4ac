#include "backend/api/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/device.h"

static size_t alignment_of(const struct argument *argument) {
    size_t alignment = argument->kind == ARGUMENT_STRUCT ? 1 : argument_size(argument);
    EACH(member, argument->members)
        alignment = alignment_of(member) > alignment ? alignment_of(member) : alignment;
    return alignment;
}

size_t argument_size(const struct argument *argument) {
    if (argument->kind != ARGUMENT_STRUCT)
        return argument->kind == ARGUMENT_SCALAR ? dtypes[argument->type].size : sizeof(uint64_t);
    size_t size = 0;
    EACH(member, argument->members)
        size = round_up(size, alignment_of(member)) + argument_size(member);
    return round_up(size, alignment_of(argument));
}

static void pack(struct packed_arguments *packed, const struct argument *argument,
                 enum parameter_kind kind, char *bytes) {
    if (argument->kind == ARGUMENT_SCALAR)
        memcpy(bytes, &argument->scalar, argument_size(argument));
    if (argument->kind == ARGUMENT_BUFFER || argument->kind == ARGUMENT_STREAM)
        LIST_ADD(NULL, packed->handles,
                 (struct argument_handle){argument, kind, (uint64_t *)bytes});
    size_t offset = 0;
    EACH(member, argument->members) {
        offset = round_up(offset, alignment_of(member));
        pack(packed, member, PARAMETER_POINTER, bytes + offset);
        offset += argument_size(member);
    }
}

void packed_arguments_init(struct packed_arguments *packed, const struct operation *operation,
                           const struct binary *binary) {
    *packed = (struct packed_arguments){0};
    for (size_t i = 0; i < operation->arguments.count; i++) {
        const struct argument *argument = &operation->arguments.items[i];
        struct parameter parameter = binary && i < binary->parameters.count
                                         ? binary->parameters.items[i]
                                         : (struct parameter){.kind = PARAMETER_POINTER};
        size_t size = argument_size(argument);
        char *bytes = memory_new(size > parameter.size ? size : parameter.size, 1);
        LIST_ADD(NULL, packed->values, bytes);
        pack(packed, argument, parameter.kind, bytes);
    }
}

void packed_arguments_release(struct packed_arguments *packed) {
    EACH(value, packed->values)
        free(*value);
    free(packed->values.items);
    free(packed->handles.items);
    *packed = (struct packed_arguments){0};
}
