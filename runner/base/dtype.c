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
    /* Their tolerance is one step of the last digit. */
    [TYPE_FP8_E4M3] = {"fp8_e4m3", 1, true, true, 4, 448, 0.125, "V1"},
    [TYPE_FP8_E5M2] = {"fp8_e5m2", 1, true, true, 3, 57344, 0.25, "f1"},
    [TYPE_BOOL] = {"bool", 1, false, false, 0, 1, 0, "b1"},
    [TYPE_COMPLEX64] = {"complex64", 8, true, true, 24, FLT_MAX, 1e-4, "c8"},
    [TYPE_COMPLEX128] = {"complex128", 16, true, true, 53, DBL_MAX, 1e-10, "c16"},
};

static const char *const aliases[TYPE_COUNT][6] = {
    [TYPE_FLOAT] = {"float32"},
    [TYPE_DOUBLE] = {"float64"},
    [TYPE_HALF] = {"float16"},
    [TYPE_INT8] = {"char", "signed char", "int8_t"},
    [TYPE_INT16] = {"short", "int16_t"},
    [TYPE_INT32] = {"int", "int32_t"},
    [TYPE_INT64] = {"long", "long long", "int64_t", "ptrdiff_t"},
    [TYPE_UINT8] = {"uchar", "unsigned char", "uint8_t"},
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

/* A real of 8 or 16 bits is a sign, an exponent and `digits - 1` bits of fraction. */
struct small_format {
    int digits, sign, bias;
    int beyond; /* the bits that follow those of the largest finite value */
};

static struct small_format small_format_of(enum dtype type) {
    int digits = dtypes[type].digits, sign = 1 << (8 * dtypes[type].size - 1);
    int top = (sign >> (digits - 1)) - 1;
    bool has_infinity = type != TYPE_FP8_E4M3;
    return (struct small_format){digits, sign, top / 2,
                                 has_infinity ? top << (digits - 1) : sign - 1};
}

/* ldexp and ilogb would take a fifth of the time to fill a buffer. These take no subnormal. */
static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static int exponent_of(double magnitude) {
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    return (int)(bits >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1);
}

static double small_real_value(struct small_format format, int bits) {
    int magnitude = bits & (format.sign - 1), exponent = magnitude >> (format.digits - 1);
    int one = 1 << (format.digits - 1), fraction = bits & (one - 1);
    double size = (exponent ? one + fraction : 2 * fraction) *
                  power_of_two(exponent - format.bias - format.digits + 1);
    if (magnitude >= format.beyond)
        size = fraction ? NAN : INFINITY;
    return bits & format.sign ? -size : size;
}

static int small_real_bits(struct small_format format, double real) {
    if (isnan(real))
        return format.sign - 1;
    int bits = format.beyond, least = 1 - format.bias;
    int exponent = exponent_of(fabs(real)) < least ? least : exponent_of(fabs(real));
    if (exponent <= format.bias + 1) {
        /* The leading one, or a fraction that rounds up, carries into the exponent. */
        int steps = (int)rint(fabs(real) * power_of_two(format.digits - 1 - exponent));
        bits = ((exponent - least) << (format.digits - 1)) + steps;
    }
    return (bits < format.beyond ? bits : format.beyond) | (signbit(real) ? format.sign : 0);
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
        return small_real_value(small_format_of(type), info->size == 1
                                                           ? ((const uint8_t *)elements)[index]
                                                           : ((const uint16_t *)elements)[index]);
    uint64_t bits = element_load_integer(type, elements, index);
    return info->is_signed ? (double)(int64_t)bits : (double)bits;
}

void element_store(enum dtype type, void *elements, size_t index, double real) {
    if (type == TYPE_FLOAT)
        ((float *)elements)[index] = (float)real;
    else if (type == TYPE_DOUBLE)
        ((double *)elements)[index] = real;
    else if (dtypes[type].size == 1)
        ((uint8_t *)elements)[index] = (uint8_t)small_real_bits(small_format_of(type), real);
    else
        ((uint16_t *)elements)[index] = (uint16_t)small_real_bits(small_format_of(type), real);
}

void element_store_integer(enum dtype type, void *elements, size_t index, int64_t integer) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes come first");
    size_t size = dtypes[type].size;
    if (dtypes[type].is_real)
        element_store(type, elements, index, (double)integer);
    else
        memcpy((char *)elements + index * size, &integer, size);
}
