#include "backend/vulkan/spirv/workgroup.h"

#include <math.h>

/* For a shader that leaves its size open, as every device allows. */
enum { USUAL_BLOCK = 128 };

/* The constant that is the size in one dimension, or NULL if the size is a plain number. */
static spirv_instruction size_constant(const struct spirv *spirv, spirv_instruction entry,
                                       uint32_t dimension, int64_t *plain) {
    spirv_instruction constant = NULL;
    EACH(each, spirv->globals) {
        SpvOp opcode = spirv_opcode(*each);
        uint32_t subject = spirv_operand(*each, 1), kind = spirv_operand(*each, 2);
        bool is_of_entry = subject == spirv_operand(entry, 2);
        if (opcode == SpvOpDecorate && kind == SpvDecorationBuiltIn &&
            spirv_operand(*each, 3) == SpvBuiltInWorkgroupSize) /* which overrules the others */
            return spirv_follow(spirv, spirv_definition(spirv, subject), 3 + dimension);
        if (opcode == SpvOpExecutionModeId && is_of_entry && kind == SpvExecutionModeLocalSizeId)
            constant = spirv_definition(spirv, spirv_operand(*each, 3 + dimension));
        if (opcode == SpvOpExecutionMode && is_of_entry && kind == SpvExecutionModeLocalSize)
            *plain = spirv_operand(*each, 3 + dimension);
    }
    return constant;
}

bool workgroup_set_size(const struct spirv *spirv, spirv_instruction entry, struct arena *arena,
                        size_t *block, spirv_constant_list *constants, struct failure *failure) {
    for (uint32_t i = 0; i < 3; i++) {
        int64_t own = 0;
        uint32_t id = 0;
        spirv_instruction constant = size_constant(spirv, entry, i, &own);
        if ((constant && !spirv_evaluate(spirv, constant, *constants, &own)) || own < 1)
            return failure_set(failure, STATUS_COMPILE_ERROR,
                               "cannot tell the size of the shader's work group in %c", "xyz"[i]);
        bool is_open = constant &&
                       spirv_decoration(spirv, spirv_operand(constant, 2), SPIRV_NO_MEMBER,
                                        SpvDecorationSpecId, &id) &&
                       !LIST_ANY(each, *constants, each->id == id);
        if (!block[i])
            block[i] = is_open && own == 1 && i == 0 ? USUAL_BLOCK : (size_t)own;
        if (is_open)
            LIST_ADD(arena, *constants, (struct spirv_constant){id, sizeof(uint32_t), block[i]});
        else if (block[i] != (size_t)own)
            return failure_set(failure, STATUS_INVALID,
                               "the block has %zu threads in %c, and the shader fixes that at %zu",
                               block[i], "xyz"[i], (size_t)own);
    }
    return true;
}

static double bytes_of(const struct spirv *spirv, spirv_instruction type,
                       spirv_constant_list constants) {
    int64_t count = 1;
    double bytes = 0;
    switch (spirv_opcode(type)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: return spirv_operand(type, 2) / 8.0;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return spirv_operand(type, 3) * bytes_of(spirv, spirv_follow(spirv, type, 2), constants);
    case SpvOpTypeArray:
        if (!spirv_evaluate(spirv, spirv_follow(spirv, type, 3), constants, &count))
            return NAN;
        return (double)count * bytes_of(spirv, spirv_follow(spirv, type, 2), constants);
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < spirv_length(type); i++)
            bytes += bytes_of(spirv, spirv_follow(spirv, type, i), constants);
        return bytes;
    default: return sizeof(uint32_t);
    }
}

bool workgroup_shared_bytes(const struct spirv *spirv, spirv_instruction entry,
                            spirv_constant_list constants, double *bytes, struct failure *failure) {
    struct arena arena = {0};
    spirv_instruction_list variables = spirv_variables(spirv, &arena, entry);
    *bytes = 0;
    EACH(each, variables)
        if (spirv_operand(*each, 3) == SpvStorageClassWorkgroup)
            *bytes += bytes_of(spirv, spirv_pointee(spirv, *each), constants);
    arena_release(&arena);
    return !isnan(*bytes) ||
           failure_set(failure, STATUS_SKIPPED, "cannot compute the length of a shared array");
}
