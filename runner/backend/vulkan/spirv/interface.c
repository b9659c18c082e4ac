#include "backend/vulkan/spirv/interface.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "job/scalar.h"

/* No device takes this many bytes of push constants. */
enum { ABSURD_OFFSET = 1 << 16 };

struct interface_reader {
    const struct spirv *spirv;
    struct binary *binary;
    spirv_constant_list constants;
    struct failure *failure;
};

static bool is_constant_named(const struct spirv *spirv, spirv_instruction instruction,
                              const char *name) {
    char numbered[32];
    if (spirv_opcode(instruction) != SpvOpDecorate ||
        spirv_operand(instruction, 2) != SpvDecorationSpecId)
        return false;
    snprintf(numbered, sizeof numbered, "constant_%" PRIu32, spirv_operand(instruction, 3));
    return string_equal(name, numbered) ||
           string_equal(name, spirv_name(spirv, spirv_operand(instruction, 1), SPIRV_NO_MEMBER));
}

/* The instruction that gives the constant its id, or NULL. */
static const spirv_instruction *find_constant(const struct spirv *spirv, const char *name) {
    return LIST_FIND(each, spirv->globals, is_constant_named(spirv, *each, name));
}

bool interface_has_constant(const struct spirv *spirv, const char *name) {
    return find_constant(spirv, name) != NULL;
}

/* A bool takes the room of a uint32. */
static enum dtype dtype_of(spirv_instruction type) {
    uint32_t bits = spirv_operand(type, 2);
    if (spirv_opcode(type) == SpvOpTypeFloat)
        return bits == 64 ? TYPE_DOUBLE : bits == 16 ? TYPE_HALF : TYPE_FLOAT;
    bool is_signed = spirv_operand(type, 3);
    switch (bits) {
    case 8: return is_signed ? TYPE_INT8 : TYPE_UINT8;
    case 16: return is_signed ? TYPE_INT16 : TYPE_UINT16;
    case 64: return is_signed ? TYPE_INT64 : TYPE_UINT64;
    default: return is_signed ? TYPE_INT32 : TYPE_UINT32;
    }
}

static bool add_constant(const struct spirv *spirv, struct define define, struct text *flags,
                         struct failure *failure) {
    const spirv_instruction *decoration = find_constant(spirv, define.name);
    if (!decoration)
        return true;
    spirv_instruction type =
        spirv_follow(spirv, spirv_definition(spirv, spirv_operand(*decoration, 1)), 1);
    bool is_bool = spirv_opcode(type) == SpvOpTypeBool;
    enum dtype held = is_bool ? TYPE_BOOL : dtype_of(type);
    struct value value = define.value;
    if (value.kind == VALUE_WORD || !value_to_element(held, &value)) {
        struct arena arena = {0};
        failure_set(failure, STATUS_COMPILE_ERROR,
                    "the specialization constant %s is of %s, which cannot hold %s", define.name,
                    dtypes[held].name, value_string(&arena, define.value));
        arena_release(&arena);
        return false;
    }
    text_format(flags, "%" PRIu32 " %zu %" PRIu64 " ", spirv_operand(*decoration, 3),
                dtypes[dtype_of(type)].size, element_bits(held, value));
    return true;
}

spirv_constant_list interface_constants(struct arena *arena, const struct binary *binary) {
    spirv_constant_list constants = {0};
    string_list words = string_split(arena, binary->load_flags, " ");
    for (size_t i = 0; i + 2 < words.count; i += 3)
        LIST_ADD(arena, constants,
                 (struct spirv_constant){(uint32_t)strtoul(words.items[i], NULL, 10),
                                         (uint32_t)strtoul(words.items[i + 1], NULL, 10),
                                         strtoull(words.items[i + 2], NULL, 10)});
    return constants;
}

static uint32_t decoration_of(const struct spirv *spirv, spirv_instruction type, int member,
                              SpvDecoration decoration) {
    uint32_t value = 0;
    spirv_decoration(spirv, spirv_operand(type, 1), member, decoration, &value);
    return value;
}

static bool is_scalar(spirv_instruction type) {
    return spirv_opcode(type) == SpvOpTypeFloat || spirv_opcode(type) == SpvOpTypeInt;
}

static bool is_array(spirv_instruction type) {
    return spirv_opcode(type) == SpvOpTypeArray || spirv_opcode(type) == SpvOpTypeRuntimeArray;
}

/* A block without a name of its own goes by that of its first member. */
static const char *block_name(const struct spirv *spirv, spirv_instruction variable) {
    const char *name = spirv_name(spirv, spirv_operand(variable, 2), SPIRV_NO_MEMBER);
    return *name ? name : spirv_name(spirv, spirv_operand(spirv_pointee(spirv, variable), 1), 0);
}

/* Finds the kind of pointer by the block's elements, if all have one type. */
static bool read_elements(const struct interface_reader *reader, spirv_instruction block,
                          struct parameter *parameter) {
    spirv_instruction type = block;
    while (is_array(type) || spirv_opcode(type) == SpvOpTypeVector ||
           (spirv_opcode(type) == SpvOpTypeStruct && spirv_length(type) == 3)) {
        spirv_instruction inner = spirv_follow(reader->spirv, type, 2);
        uint32_t stride =
            decoration_of(reader->spirv, type, SPIRV_NO_MEMBER, SpvDecorationArrayStride);
        if (is_scalar(inner) && stride > dtypes[dtype_of(inner)].size)
            return failure_set(reader->failure, STATUS_COMPILE_ERROR,
                               "the elements of '%s' are %" PRIu32 " bytes apart, and a buffer's "
                               "have no gaps; use layout(std430), or an array of vec4",
                               parameter->name, stride);
        type = inner;
    }
    enum dtype element = is_scalar(type) ? dtype_of(type) : TYPE_COUNT;
    parameter->kind = element == TYPE_FLOAT    ? PARAMETER_FLOAT_POINTER
                      : element == TYPE_DOUBLE ? PARAMETER_DOUBLE_POINTER
                                               : PARAMETER_POINTER;
    return true;
}

static bool add_binding(struct interface_reader *reader, spirv_instruction variable) {
    const struct spirv *spirv = reader->spirv;
    struct binary *binary = reader->binary;
    spirv_instruction block = spirv_pointee(spirv, variable);
    uint32_t id = spirv_operand(variable, 2), block_id = spirv_operand(block, 1);
    const char *type_name = spirv_name(spirv, block_id, SPIRV_NO_MEMBER);
    struct parameter parameter = {.name =
                                      arena_string(&binary->arena, block_name(spirv, variable))};
    spirv_decoration(spirv, id, SPIRV_NO_MEMBER, SpvDecorationDescriptorSet, &parameter.set);
    spirv_decoration(spirv, id, SPIRV_NO_MEMBER, SpvDecorationBinding, &parameter.slot);
    if (spirv_opcode(block) != SpvOpTypeStruct)
        return failure_set(reader->failure, STATUS_SKIPPED,
                           "'%s' is an image, a sampler or an array of descriptors, and ksweep "
                           "binds only single buffers",
                           parameter.name);
    if (string_equal(type_name, "$Global"))
        return failure_set(
            reader->failure, STATUS_COMPILE_ERROR,
            "the global variable '%s' is no push constant; declare it inside "
            "[[vk::push_constant]] cbuffer NAME { ... }, or as a ConstantBuffer<TYPE>",
            parameter.name);
    if (!read_elements(reader, block, &parameter))
        return false;
    if (spirv_operand(variable, 3) == SpvStorageClassUniform &&
        !spirv_decoration(spirv, block_id, SPIRV_NO_MEMBER, SpvDecorationBufferBlock, NULL))
        parameter.kind = PARAMETER_CONSTANT;
    else if (string_starts(type_name, "ks_staged_")) /* see tables.glsl */
        parameter.kind = PARAMETER_SHARED;
    /* A shader may declare one binding several times, to see it as several types. */
    struct parameter *same = LIST_FIND(each, binary->parameters,
                                       each->set == parameter.set && each->slot == parameter.slot);
    if (!same) {
        LIST_ADD(&binary->arena, binary->parameters, parameter);
        return true;
    }
    if ((same->kind == PARAMETER_CONSTANT) != (parameter.kind == PARAMETER_CONSTANT))
        return failure_set(reader->failure, STATUS_COMPILE_ERROR,
                           "'%s' and '%s' both have binding %" PRIu32, same->name, parameter.name,
                           parameter.slot);
    same->kind = same->kind == parameter.kind ? same->kind : PARAMETER_POINTER;
    same->name = arena_format(&binary->arena, "%s and %s", same->name, parameter.name);
    return true;
}

static bool add_scalars(struct interface_reader *reader, spirv_instruction type, const char *name,
                        uint32_t offset, uint32_t matrix_stride);

static bool add_members(struct interface_reader *reader, spirv_instruction type, uint32_t offset) {
    const struct spirv *spirv = reader->spirv;
    for (int member = 0; member + 2 < (int)spirv_length(type); member++) {
        const char *name = spirv_name(spirv, spirv_operand(type, 1), member);
        if (spirv_decoration(spirv, spirv_operand(type, 1), member, SpvDecorationRowMajor, NULL))
            return failure_set(reader->failure, STATUS_SKIPPED,
                               "the push constant '%s' is a row-major matrix; pass its vectors",
                               name);
        if (!add_scalars(reader, spirv_follow(spirv, type, 2 + (uint32_t)member), name,
                         offset + decoration_of(spirv, type, member, SpvDecorationOffset),
                         decoration_of(spirv, type, member, SpvDecorationMatrixStride)))
            return false;
    }
    return true;
}

/* Adds a parameter for each scalar of a push constant. */
static bool add_scalars(struct interface_reader *reader, spirv_instruction type, const char *name,
                        uint32_t offset, uint32_t matrix_stride) {
    const struct spirv *spirv = reader->spirv;
    struct binary *binary = reader->binary;
    if (offset >= ABSURD_OFFSET)
        return failure_set(reader->failure, STATUS_INVALID, "the push constant '%s' is too large",
                           name);
    if (spirv_opcode(type) == SpvOpTypeStruct)
        return add_members(reader, type, offset);
    if (is_scalar(type)) {
        const struct dtype_info *info = &dtypes[dtype_of(type)];
        LIST_ADD(&binary->arena, binary->parameters,
                 (struct parameter){info->is_real ? PARAMETER_REAL : PARAMETER_INTEGER, info->size,
                                    *name ? arena_string(&binary->arena, name) : NULL,
                                    .slot = offset});
        return true;
    }
    spirv_instruction inner = spirv_follow(spirv, type, 2);
    int64_t count = spirv_operand(type, 3);
    uint32_t stride = spirv_opcode(type) == SpvOpTypeVector ? (uint32_t)dtypes[dtype_of(inner)].size
                      : spirv_opcode(type) == SpvOpTypeMatrix
                          ? matrix_stride
                          : decoration_of(spirv, type, SPIRV_NO_MEMBER, SpvDecorationArrayStride);
    if (!stride || spirv_opcode(type) == SpvOpTypePointer ||
        (is_array(type) &&
         !spirv_evaluate(spirv, spirv_follow(spirv, type, 3), reader->constants, &count)))
        return failure_set(
            reader->failure, STATUS_SKIPPED,
            "the push constant '%s' is not made of numbers; a buffer needs a binding", name);
    for (uint32_t i = 0; i < count; i++)
        if (!add_scalars(reader, inner, name, offset + i * stride, matrix_stride))
            return false;
    return true;
}

static int by_binding(const void *first, const void *second) {
    const struct parameter *a = first, *b = second;
    return a->set != b->set ? (a->set > b->set) - (a->set < b->set)
                            : (a->slot > b->slot) - (a->slot < b->slot);
}

bool interface_read(const struct spirv *spirv, spirv_instruction entry,
                    const struct program *program, struct binary *binary, struct failure *failure) {
    struct text flags = {0};
    bool ok = true;
    EACH(define, program->defines)
        ok = ok && add_constant(spirv, *define, &flags, failure);
    binary->load_flags = text_finish(&flags, &binary->arena);
    binary->has_bindings = true;
    struct interface_reader reader = {spirv, binary, interface_constants(&binary->arena, binary),
                                      failure};
    /* A shader takes what it declares, even if it does not use it, unless it shares its module. */
    spirv_instruction_list variables =
        spirv_variables(spirv, &binary->arena, spirv_entry(spirv, NULL) ? NULL : entry);
    EACH(each, variables) {
        uint32_t storage = spirv_operand(*each, 3);
        if (ok && (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
                   storage == SpvStorageClassUniformConstant))
            ok = add_binding(&reader, *each);
    }
    LIST_SORT(binary->parameters, by_binding);
    EACH(each, variables)
        if (ok && spirv_operand(*each, 3) == SpvStorageClassPushConstant)
            ok = add_scalars(&reader, spirv_pointee(spirv, *each), "", 0, 0);
    return ok;
}
