#include "base/dtype.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

const struct dtype_info dtypes[TYPE_COUNT] = {
    [TYPE_FLOAT] = {"float", 4, true, true, 24, FLT_MAX, 1e-4, "f4"},
    [TYPE_DOUBLE] = {"double", 8, true, true, 53, DBL_MAX, 1e-10, "f8"},
    [TYPE_HALF] = {"half", 2, true, true, 11, 65504, 2e-2, "f2"},
    [TYPE_BFLOAT16] = {"bfloat16", 2, true, true, 8, 0x1.fep127, 2e-2, "V2"},
    [TYPE_INT8] = {"int8", 1, false, true, 0, INT8_MAX, 0, "i1"},
    [TYPE_INT16] = {"int16", 2, false, true, 0, INT16_MAX, 0, "i2"},
    [TYPE_INT32] = {"int32", 4, false, true, 0, INT32_MAX, 0, "i4"},
    [TYPE_INT64] = {"int64", 8, false, true, 0, 0x1p63, 0, "i8"},
    [TYPE_UINT8] = {"uint8", 1, false, false, 0, UINT8_MAX, 0, "u1"},
    [TYPE_UINT16] = {"uint16", 2, false, false, 0, UINT16_MAX, 0, "u2"},
    [TYPE_UINT32] = {"uint32", 4, false, false, 0, UINT32_MAX, 0, "u4"},
    [TYPE_UINT64] = {"uint64", 8, false, false, 0, 0x1p64, 0, "u8"},
};

static const char *const aliases[TYPE_COUNT][6] = {
    [TYPE_FLOAT] = {"float32"},
    [TYPE_DOUBLE] = {"float64"},
    [TYPE_HALF] = {"float16"},
    [TYPE_INT8] = {"char", "signed char", "int8_t"},
    [TYPE_INT16] = {"short", "int16_t"},
    [TYPE_INT32] = {"int", "int32_t"},
    [TYPE_INT64] = {"long", "long long", "int64_t", "ptrdiff_t"},
    [TYPE_UINT8] = {"uchar", "unsigned char", "uint8_t", "bool"},
    [TYPE_UINT16] = {"ushort", "unsigned short", "uint16_t"},
    [TYPE_UINT32] = {"uint", "unsigned", "unsigned int", "uint32_t"},
    [TYPE_UINT64] = {"ulong", "unsigned long", "unsigned long long", "uint64_t", "size_t"},
};

bool dtype_named(const char *name, enum dtype *type) {
    for (enum dtype each = 0; name && each < TYPE_COUNT; each++)
        if (string_equal(dtypes[each].name, name) ||
            strings_find(STRINGS(aliases[each]), name) >= 0) {
            *type = each;
            return true;
        }
    return false;
}

const char *dtype_spelling(const char *name) {
    const char *found = NULL;
    for (enum dtype type = 0; !found && type < TYPE_COUNT; type++)
        found = strcasecmp(dtypes[type].name, name) == 0
                    ? dtypes[type].name
                    : strings_spelling(STRINGS(aliases[type]), name);
    return found;
}

string_list dtype_names(struct arena *arena) {
    string_list names = {0};
    for (enum dtype type = 0; type < TYPE_COUNT; type++)
        LIST_ADD(arena, names, dtypes[type].name);
    for (enum dtype type = 0; type < TYPE_COUNT; type++)
        for (const char *const *alias = aliases[type]; *alias; alias++)
            LIST_ADD(arena, names, *alias);
    return names;
}

bool element_holds(enum dtype type, int64_t integer) {
    const struct dtype_info *info = &dtypes[type];
    double lowest = !info->is_signed ? 0 : info->is_real ? -info->largest : -info->largest - 1;
    return (double)integer >= lowest && (double)integer <= info->largest;
}

/* Both 16-bit formats are a sign, an exponent and `digits - 1` bits of fraction. */
static double small_real_value(uint16_t bits, int digits) {
    int top = (1 << (16 - digits)) - 1, exponent = (bits & 0x7fff) >> (digits - 1);
    int one = 1 << (digits - 1), fraction = bits & (one - 1);
    double size = ldexp(exponent ? one + fraction : 2 * fraction, exponent - top / 2 - digits + 1);
    if (exponent == top)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static uint16_t small_real_bits(double real, int digits) {
    int top = (1 << (16 - digits)) - 1, bias = top / 2, infinity = top << (digits - 1);
    if (isnan(real))
        return 0x7fff;
    int bits = infinity;
    if (!isinf(real)) {
        int exponent = real == 0 || ilogb(real) < 1 - bias ? 1 - bias : ilogb(real);
        /* The leading one, or a fraction that rounds up, carries into the exponent. */
        int steps = (int)nearbyint(ldexp(fabs(real), digits - 1 - exponent));
        bits = ((exponent + bias - 1) << (digits - 1)) + steps;
    }
    return (uint16_t)((bits < infinity ? bits : infinity) | (signbit(real) ? 0x8000 : 0));
}

uint64_t element_load_integer(enum dtype type, const void *elements, size_t index) {
    size_t size = dtypes[type].size;
    uint64_t bits = 0, sign = (uint64_t)dtypes[type].is_signed << (8 * size - 1);
    memcpy(&bits, (const char *)elements + index * size, size);
    return (bits ^ sign) - sign;
}

double element_load(enum dtype type, const void *elements, size_t index) {
    const struct dtype_info *info = &dtypes[type];
    if (type == TYPE_FLOAT)
        return ((const float *)elements)[index];
    if (type == TYPE_DOUBLE)
        return ((const double *)elements)[index];
    if (info->is_real)
        return small_real_value(((const uint16_t *)elements)[index], info->digits);
    uint64_t bits = element_load_integer(type, elements, index);
    return info->is_signed ? (double)(int64_t)bits : (double)bits;
}

void element_store(enum dtype type, void *elements, size_t index, double real) {
    if (type == TYPE_FLOAT)
        ((float *)elements)[index] = (float)real;
    else if (type == TYPE_DOUBLE)
        ((double *)elements)[index] = real;
    else
        ((uint16_t *)elements)[index] = small_real_bits(real, dtypes[type].digits);
}

void element_store_integer(enum dtype type, void *elements, size_t index, int64_t integer) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes come first");
    size_t size = dtypes[type].size;
    if (dtypes[type].is_real)
        element_store(type, elements, index, (double)integer);
    else
        memcpy((char *)elements + index * size, &integer, size);
}
