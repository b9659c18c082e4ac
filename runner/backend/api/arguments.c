#include "backend/api/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/device.h"

static size_t alignment_of(const struct argument *argument) {
    if (argument->alignment || argument->kind != ARGUMENT_STRUCT)
        return argument->alignment ? argument->alignment : argument_size(argument);
    size_t alignment = 1;
    EACH(member, argument->members)
        alignment = alignment_of(member) > alignment ? alignment_of(member) : alignment;
    return alignment;
}

size_t argument_size(const struct argument *argument) {
    if (argument->kind == ARGUMENT_SCALAR)
        return dtypes[argument->type].size;
    if (argument->kind != ARGUMENT_STRUCT)
        return argument->kind == ARGUMENT_TENSOR_MAP ? TENSOR_MAP_BYTES : sizeof(uint64_t);
    size_t size = 0;
    EACH(member, argument->members)
        size = round_up(size, alignment_of(member)) + argument_size(member);
    return round_up(size, alignment_of(argument));
}

static void pack(struct packed_arguments *packed, const struct argument *argument,
                 enum parameter_kind kind, char *bytes);

static void pack_members(struct packed_arguments *packed, argument_list members, char *bytes) {
    size_t offset = 0;
    EACH(member, members) {
        offset = round_up(offset, alignment_of(member));
        pack(packed, member, member->kind == ARGUMENT_BUFFER ? PARAMETER_POINTER : PARAMETER_OTHER,
             bytes + offset);
        offset += argument_size(member);
    }
}

static void pack(struct packed_arguments *packed, const struct argument *argument,
                 enum parameter_kind kind, char *bytes) {
    if (argument->kind == ARGUMENT_POINTERS) {
        char *array = memory_new(argument->members.count, sizeof(uint64_t));
        LIST_ADD(NULL, packed->arrays, array);
        pack_members(packed, argument->members, array);
        memcpy(bytes, &array, sizeof array);
    }
    if (argument->kind == ARGUMENT_SCALAR)
        memcpy(bytes, &argument->scalar, argument_size(argument));
    else if (argument->kind == ARGUMENT_STRUCT)
        pack_members(packed, argument->members, bytes);
    else if (argument->kind != ARGUMENT_NULL && argument->kind != ARGUMENT_LOCAL)
        LIST_ADD(NULL, packed->handles,
                 (struct argument_handle){argument, kind, (uint64_t *)bytes});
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
        /* Host code may load a struct with instructions that need its alignment. */
        char *bytes =
            memory_new_aligned(TENSOR_MAP_BYTES, size > parameter.size ? size : parameter.size);
        LIST_ADD(NULL, packed->values, bytes);
        pack(packed, argument, parameter.kind, bytes);
    }
}

void packed_arguments_release(struct packed_arguments *packed) {
    EACH(value, packed->values)
        free(*value);
    EACH(array, packed->arrays)
        free(*array);
    free(packed->arrays.items);
    free(packed->values.items);
    free(packed->handles.items);
    *packed = (struct packed_arguments){0};
}
