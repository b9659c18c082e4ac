#include "backend/vulkan/spirv/lengths.h"

#include <string.h>

/* The operands of OpArrayLength. */
enum { TYPE = 1, RESULT, BLOCK, MEMBER, LENGTH_WORDS };

/* The size of an element of the array whose length is read; 0 for any other instruction. */
static uint32_t stride_of(const struct spirv *spirv, spirv_instruction instruction) {
    uint32_t stride = 0;
    if (spirv_opcode(instruction) != SpvOpArrayLength || spirv_length(instruction) != LENGTH_WORDS)
        return 0;
    spirv_instruction block = spirv_pointee(spirv, spirv_follow(spirv, instruction, BLOCK));
    spirv_decoration(spirv, spirv_operand(block, 2 + instruction[MEMBER]), SPIRV_NO_MEMBER,
                     SpvDecorationArrayStride, &stride);
    return stride;
}

/* Fails if the length is read through anything but the buffer's own variable. */
static bool binding_of(const struct spirv *spirv, spirv_instruction length, uint32_t *set,
                       uint32_t *binding) {
    *set = 0;
    spirv_decoration(spirv, length[BLOCK], SPIRV_NO_MEMBER, SpvDecorationDescriptorSet, set);
    return spirv_decoration(spirv, length[BLOCK], SPIRV_NO_MEMBER, SpvDecorationBinding, binding);
}

size_t lengths_guard_bytes(const struct spirv *spirv, uint32_t set, uint32_t binding,
                           size_t most_bytes) {
    size_t unit = 1; /* the least common multiple of the strides */
    EACH(each, spirv->body) {
        uint32_t stride = stride_of(spirv, *each), own_set, own_binding;
        if (!stride || !binding_of(spirv, *each, &own_set, &own_binding) || own_set != set ||
            own_binding != binding)
            continue;
        for (size_t step = unit; unit % stride && unit <= most_bytes;)
            unit += step;
    }
    return most_bytes / unit * unit;
}

static void add_instruction(struct text *code, SpvOp opcode, const uint32_t *operands,
                            uint32_t count) {
    uint32_t first = (count + 1) << SpvWordCountShift | opcode;
    text_add_bytes(code, &first, sizeof first);
    text_add_bytes(code, operands, count * sizeof *operands);
}

bool lengths_hide_guards(const struct spirv *spirv, size_t most_bytes, struct text *code,
                         struct failure *failure) {
    /* Each length gets two new ids: for the guard's elements, and for the length with them. */
    uint32_t bound = spirv->words[SPIRV_BOUND_WORD], id = bound;
    text_add_bytes(code, spirv->words, (size_t)(spirv->body.items[0] - spirv->words) * sizeof id);
    EACH(each, spirv->body) {
        uint32_t stride = stride_of(spirv, *each), set, binding;
        if (!stride)
            continue;
        size_t guard_bytes = binding_of(spirv, *each, &set, &binding)
                                 ? lengths_guard_bytes(spirv, set, binding, most_bytes)
                                 : 0;
        if (!guard_bytes)
            return failure_set(failure, STATUS_SKIPPED,
                               "the shader reads the length of an array of %u-byte elements, which "
                               "ksweep then cannot guard; pass the length as a push constant",
                               stride);
        add_instruction(code, SpvOpConstant,
                        (uint32_t[]){(*each)[TYPE], bound, (uint32_t)guard_bytes / stride}, 3);
        bound += 2;
    }
    EACH(each, spirv->body) {
        spirv_instruction old = *each;
        if (!stride_of(spirv, old)) {
            text_add_bytes(code, old, spirv_length(old) * sizeof *old);
            continue;
        }
        add_instruction(code, SpvOpArrayLength,
                        (uint32_t[]){old[TYPE], id + 1, old[BLOCK], old[MEMBER]}, 4);
        add_instruction(code, SpvOpISub, (uint32_t[]){old[TYPE], old[RESULT], id + 1, id}, 4);
        id += 2;
    }
    memcpy(code->bytes + SPIRV_BOUND_WORD * sizeof bound, &bound, sizeof bound);
    return true;
}
