/* Reads a SPIR-V module: its instructions, names, decorations and constants.
 *
 * A damaged module is safe to read. An operand that is not there is 0, and an id without a
 * definition gives OpNop. */
#pragma once

#include <spirv/unified1/spirv.h>

#include "base/text.h"
#include "job/measurement.h"

/* Points to an instruction's first word. Its operands count from 1. */
typedef const uint32_t *spirv_instruction;
typedef LIST(spirv_instruction) spirv_instruction_list;

/* The value of a specialization constant. */
struct spirv_constant {
    uint32_t id, size;
    uint64_t bits;
};

typedef LIST(struct spirv_constant) spirv_constant_list;

struct spirv {
    const uint32_t *words;
    size_t word_count;
    spirv_instruction_list globals, body; /* before the first function, and from there on */
    spirv_instruction_list definitions;   /* by id */
};

enum { SPIRV_VERSION_WORD = 1, SPIRV_BOUND_WORD = 3, SPIRV_NO_MEMBER = -1 };

/* `code` must outlive the module. */
bool spirv_init(struct spirv *spirv, struct arena *arena, const struct text *code,
                struct failure *failure);

static inline SpvOp spirv_opcode(spirv_instruction instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t spirv_length(spirv_instruction instruction) {
    return *instruction >> SpvWordCountShift;
}

static inline uint32_t spirv_operand(spirv_instruction instruction, uint32_t position) {
    return position < spirv_length(instruction) ? instruction[position] : 0;
}

/* The string that starts at an operand, or "". */
NEVER_NULL const char *spirv_string(spirv_instruction instruction, uint32_t position);
NEVER_NULL spirv_instruction spirv_definition(const struct spirv *spirv, uint32_t id);
/* The definition of the id in an operand. It must come before the instruction, so that following
 * operands always ends. */
NEVER_NULL spirv_instruction spirv_follow(const struct spirv *spirv, spirv_instruction instruction,
                                          uint32_t position);
/* The type that a variable or another pointer points to. */
NEVER_NULL spirv_instruction spirv_pointee(const struct spirv *spirv, spirv_instruction pointer);

/* These two describe an id, or a member of the struct type that has that id. The name may be "". */
NEVER_NULL const char *spirv_name(const struct spirv *spirv, uint32_t id, int member);
/* `value` may be NULL. */
bool spirv_decoration(const struct spirv *spirv, uint32_t id, int member, SpvDecoration decoration,
                      uint32_t *value);

/* The compute entry point of that name, or else the only one, or else NULL. */
spirv_instruction spirv_entry(const struct spirv *spirv, const char *name);
/* The global variables that the entry point's code uses; for NULL, all of them. */
spirv_instruction_list spirv_variables(const struct spirv *spirv, struct arena *arena,
                                       spirv_instruction entry);
/* Computes an integer or bool constant of up to 32 bits. Fails on an operation that it lacks. */
bool spirv_evaluate(const struct spirv *spirv, spirv_instruction constant,
                    spirv_constant_list given, int64_t *value);
