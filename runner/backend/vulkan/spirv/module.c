#define SPV_ENABLE_UTILITY_CODE
#include "backend/vulkan/spirv/module.h"

#include <string.h>

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, MAX_BOUND = 1 << 22 };
static const uint32_t NOP = 1U << SpvWordCountShift | SpvOpNop;

static void add_instruction(struct spirv *spirv, struct arena *arena,
                            spirv_instruction instruction) {
    bool has_result, has_type;
    SpvHasResultAndType(spirv_opcode(instruction), &has_result, &has_type);
    uint32_t id = spirv_operand(instruction, has_type ? 2 : 1);
    if (has_result && id < spirv->definitions.count)
        spirv->definitions.items[id] = instruction;
    if (spirv->body.count || spirv_opcode(instruction) == SpvOpFunction)
        LIST_ADD(arena, spirv->body, instruction);
    else
        LIST_ADD(arena, spirv->globals, instruction);
}

bool spirv_init(struct spirv *spirv, struct arena *arena, const struct text *code,
                struct failure *failure) {
    const uint32_t *words = (const uint32_t *)(const void *)code->bytes;
    size_t count = code->length / sizeof *words, at = HEADER_WORDS;
    *spirv = (struct spirv){.words = words, .word_count = count};
    if (count < HEADER_WORDS || words[0] != SpvMagicNumber || words[SPIRV_BOUND_WORD] > MAX_BOUND)
        return failure_set(failure, STATUS_COMPILE_ERROR, "the file is not binary SPIR-V");
    LIST_EXPECT(arena, spirv->definitions, words[SPIRV_BOUND_WORD]);
    spirv->definitions.count = words[SPIRV_BOUND_WORD];
    for (; at < count && spirv_length(words + at) && spirv_length(words + at) <= count - at;
         at += spirv_length(words + at))
        add_instruction(spirv, arena, words + at);
    return (at * sizeof *words == code->length && spirv->body.count &&
            spirv_opcode(spirv->body.items[spirv->body.count - 1]) == SpvOpFunctionEnd) ||
           failure_set(failure, STATUS_COMPILE_ERROR, "the SPIR-V is damaged or cut off");
}

const char *spirv_string(spirv_instruction instruction, uint32_t position) {
    uint32_t length = spirv_length(instruction);
    return position < length &&
                   memchr(instruction + position, 0, (length - position) * sizeof *instruction)
               ? (const char *)(instruction + position)
               : "";
}

spirv_instruction spirv_definition(const struct spirv *spirv, uint32_t id) {
    spirv_instruction found = id < spirv->definitions.count ? spirv->definitions.items[id] : NULL;
    return found ? found : &NOP;
}

spirv_instruction spirv_follow(const struct spirv *spirv, spirv_instruction instruction,
                               uint32_t position) {
    spirv_instruction found = spirv_definition(spirv, spirv_operand(instruction, position));
    return (uintptr_t)found < (uintptr_t)instruction ? found : &NOP;
}

spirv_instruction spirv_pointee(const struct spirv *spirv, spirv_instruction pointer) {
    return spirv_follow(spirv, spirv_follow(spirv, pointer, 1), 3);
}

/* Whether the instruction is a `plain` about the id, or an `of_member` about its member. */
static bool is_about(spirv_instruction instruction, SpvOp plain, SpvOp of_member, uint32_t id,
                     int member) {
    return spirv_operand(instruction, 1) == id &&
           (member == SPIRV_NO_MEMBER ? spirv_opcode(instruction) == plain
                                      : spirv_opcode(instruction) == of_member &&
                                            spirv_operand(instruction, 2) == (uint32_t)member);
}

const char *spirv_name(const struct spirv *spirv, uint32_t id, int member) {
    EACH(each, spirv->globals)
        if (is_about(*each, SpvOpName, SpvOpMemberName, id, member))
            return spirv_string(*each, member == SPIRV_NO_MEMBER ? 2 : 3);
    return "";
}

bool spirv_decoration(const struct spirv *spirv, uint32_t id, int member, SpvDecoration decoration,
                      uint32_t *value) {
    uint32_t position = member == SPIRV_NO_MEMBER ? 2 : 3;
    EACH(each, spirv->globals) {
        if (!is_about(*each, SpvOpDecorate, SpvOpMemberDecorate, id, member) ||
            spirv_operand(*each, position) != decoration)
            continue;
        if (value)
            *value = spirv_operand(*each, position + 1);
        return true;
    }
    return false;
}

spirv_instruction spirv_entry(const struct spirv *spirv, const char *name) {
    spirv_instruction last = NULL;
    size_t count = 0;
    EACH(each, spirv->globals) {
        if (spirv_opcode(*each) != SpvOpEntryPoint ||
            spirv_operand(*each, 1) != SpvExecutionModelGLCompute)
            continue;
        if (string_equal(spirv_string(*each, 3), name))
            return *each;
        last = *each;
        count++;
    }
    return count == 1 ? last : NULL;
}

/* Any operand counts as an id. A number that happens to equal one only lists a variable too many.
 */
static bool *mark_used(const struct spirv *spirv, struct arena *arena, spirv_instruction entry) {
    bool *is_used = arena_new(arena, spirv->definitions.count, sizeof *is_used);
    spirv_instruction_list functions = {0};
    LIST_ADD(arena, functions, spirv_definition(spirv, spirv_operand(entry, 2)));
    while (functions.count) {
        spirv_instruction at = functions.items[--functions.count];
        if (spirv_opcode(at) != SpvOpFunction || is_used[spirv_operand(at, 2)])
            continue;
        is_used[spirv_operand(at, 2)] = true;
        for (; spirv_opcode(at) != SpvOpFunctionEnd; at += spirv_length(at)) {
            if (spirv_opcode(at) == SpvOpFunctionCall)
                LIST_ADD(arena, functions, spirv_definition(spirv, spirv_operand(at, 3)));
            for (uint32_t i = 1; i < spirv_length(at) && spirv_opcode(at) != SpvOpLine; i++)
                if (spirv_opcode(spirv_definition(spirv, at[i])) == SpvOpVariable)
                    is_used[at[i]] = true;
        }
    }
    return is_used;
}

spirv_instruction_list spirv_variables(const struct spirv *spirv, struct arena *arena,
                                       spirv_instruction entry) {
    const bool *is_used = entry ? mark_used(spirv, arena, entry) : NULL;
    return LIST_FILTER(arena, each, spirv->globals,
                       spirv_opcode(*each) == SpvOpVariable &&
                           spirv_operand(*each, 2) < spirv->definitions.count &&
                           (!is_used || is_used[spirv_operand(*each, 2)]));
}

static bool apply(SpvOp operation, const int64_t *operands, int64_t *value) {
    int32_t a = (int32_t)operands[0], b = (int32_t)operands[1];
    uint32_t x = (uint32_t)a, y = (uint32_t)b;
    switch (operation) {
    case SpvOpIAdd: *value = x + y; return true;
    case SpvOpISub: *value = x - y; return true;
    case SpvOpIMul: *value = (uint32_t)(x * y); return true;
    case SpvOpUDiv: *value = y ? x / y : 0; return true;
    case SpvOpSDiv: *value = b ? (int64_t)a / b : 0; return true;
    case SpvOpUMod: *value = y ? x % y : 0; return true;
    case SpvOpSMod: *value = b ? ((int64_t)a % b + b) % b : 0; return true;
    case SpvOpShiftLeftLogical: *value = x << (y & 31); return true;
    case SpvOpShiftRightLogical: *value = x >> (y & 31); return true;
    case SpvOpShiftRightArithmetic: *value = a >> (y & 31); return true;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: *value = x & y; return true;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: *value = x | y; return true;
    case SpvOpLogicalNot: *value = !x; return true;
    case SpvOpBitwiseXor: *value = x ^ y; return true;
    case SpvOpNot: *value = ~x; return true;
    case SpvOpSNegate: *value = 0 - x; return true;
    case SpvOpSRem: *value = b ? (int64_t)a % b : 0; return true;
    case SpvOpULessThanEqual: *value = x <= y; return true;
    case SpvOpUGreaterThanEqual: *value = x >= y; return true;
    case SpvOpSLessThanEqual: *value = a <= b; return true;
    case SpvOpSGreaterThanEqual: *value = a >= b; return true;
    case SpvOpLogicalEqual:
    case SpvOpIEqual: *value = x == y; return true;
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual: *value = x != y; return true;
    case SpvOpULessThan: *value = x < y; return true;
    case SpvOpUGreaterThan: *value = x > y; return true;
    case SpvOpSLessThan: *value = a < b; return true;
    case SpvOpSGreaterThan: *value = a > b; return true;
    case SpvOpSelect: *value = operands[x ? 1 : 2]; return true;
    default: return false;
    }
}

static bool evaluate_operation(const struct spirv *spirv, spirv_instruction constant,
                               spirv_constant_list given, int64_t *value) {
    enum { FIRST = 4 };
    SpvOp operation = (SpvOp)spirv_operand(constant, 3);
    if (operation == SpvOpCompositeExtract)
        return spirv_evaluate(spirv,
                              spirv_follow(spirv, spirv_follow(spirv, constant, FIRST),
                                           3 + spirv_operand(constant, FIRST + 1)),
                              given, value);
    int64_t operands[3] = {0};
    for (uint32_t i = 0; i < COUNT_OF(operands) && FIRST + i < spirv_length(constant); i++)
        if (!spirv_evaluate(spirv, spirv_follow(spirv, constant, FIRST + i), given, &operands[i]))
            return false;
    return apply(operation, operands, value);
}

bool spirv_evaluate(const struct spirv *spirv, spirv_instruction constant,
                    spirv_constant_list given, int64_t *value) {
    uint32_t id = 0;
    const struct spirv_constant *set = spirv_decoration(spirv, spirv_operand(constant, 2),
                                                        SPIRV_NO_MEMBER, SpvDecorationSpecId, &id)
                                           ? LIST_FIND(each, given, each->id == id)
                                           : NULL;
    if (set) {
        *value = (uint32_t)set->bits;
        return true;
    }
    switch (spirv_opcode(constant)) {
    case SpvOpConstant:
    case SpvOpSpecConstant: *value = spirv_operand(constant, 3); return true;
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: *value = 1; return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: *value = 0; return true;
    case SpvOpSpecConstantOp: return evaluate_operation(spirv, constant, given, value);
    default: return false;
    }
}
