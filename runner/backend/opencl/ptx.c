#include "backend/opencl/ptx.h"

#include <string.h>

/* The first of these in a declaration such as ".param .u64 .ptr .global .align 4 name" decides. */
static const struct {
    const char *sign;
    enum parameter_kind kind;
    size_t size;
} signs[] = {
    {".texref", PARAMETER_TEXTURE, 0}, {".global", PARAMETER_POINTER, 0},
    {".const", PARAMETER_CONSTANT, 0}, {".shared", PARAMETER_LOCAL, 0},
    {".f32 ", PARAMETER_REAL, 4},      {".f64 ", PARAMETER_REAL, 8},
    {".u8 ", PARAMETER_INTEGER, 1},    {".u16 ", PARAMETER_INTEGER, 2},
    {".u32 ", PARAMETER_INTEGER, 4},   {".u64 ", PARAMETER_INTEGER, 8},
};

bool ptx_read_signature(struct binary *binary) {
    struct arena *arena = &binary->arena;
    const char *start =
        strstr(text_string(&binary->code), arena_format(arena, ".entry %s(", binary->entry));
    if (!start)
        return false;
    string_list declarations =
        string_split(arena, arena_copy(arena, start, strcspn(start, ")")), ",");
    binary->parameters.count = 0;
    EACH(declaration, declarations) {
        struct parameter parameter = {.kind = PARAMETER_UNKNOWN};
        for (size_t i = COUNT_OF(signs); i--;)
            if (strstr(*declaration, signs[i].sign))
                parameter = (struct parameter){signs[i].kind, signs[i].size, NULL};
        if (strstr(*declaration, ".param"))
            LIST_ADD(arena, binary->parameters, parameter);
    }
    return true;
}
