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

static bool holds_whole_elements(const struct spirv *spirv, size_t bytes) {
    EACH(each, spirv->body) {
        uint32_t stride = stride_of(spirv, *each);
        if (stride && bytes % stride)
            return false;
    }
    return true;
}

static void add_instruction(struct text *code, SpvOp opcode, const uint32_t *operands,
                            uint32_t count) {
    uint32_t first = (count + 1) << SpvWordCountShift | opcode;
    text_add_bytes(code, &first, sizeof first);
    text_add_bytes(code, operands, count * sizeof *operands);
}

size_t lengths_hide_guard(const struct spirv *spirv, size_t most_bytes, struct text *code) {
    size_t guard_bytes = most_bytes;
    while (!holds_whole_elements(spirv, guard_bytes))
        guard_bytes--;
    /* Each length gets two new ids: for the guard's elements, and for the length with them. */
    uint32_t bound = spirv->words[SPIRV_BOUND_WORD], id = bound;
    text_add_bytes(code, spirv->words, (size_t)(spirv->body.items[0] - spirv->words) * sizeof id);
    EACH(each, spirv->body) {
        uint32_t stride = stride_of(spirv, *each);
        if (!stride)
            continue;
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
    return guard_bytes;
}
