#include "job/scalar.h"

#include <math.h>

union element {
    uint64_t bits;
    double as_double;
    float as_float;
    uint16_t as_half;
};

static bool to_real(enum dtype type, struct value *value) {
    double real = value_real(*value);
    union element rounded;
    bool is_special = value_names_number(*value, &real);
    element_store(type, &rounded, 0, real);
    double stored = element_load(type, &rounded, 0);
    if (is_special ? isinf(real) && !isinf(stored) : !isfinite(stored))
        return false;
    *value = (struct value){VALUE_REAL, .real = real};
    return true;
}

bool value_to_element(enum dtype type, struct value *value) {
    if (dtypes[type].is_real)
        return to_real(dtype_part(type), value);
    if (value->kind == VALUE_REAL && fabs(value->real) < 0x1p64 &&
        value->real == floor(value->real)) { /* such as 1e19 */
        struct value whole;
        *value = value_from_wide((__int128)value->real, &whole) ? whole : *value;
    }
    return value->kind == VALUE_UNSIGNED
               ? type == TYPE_UINT64
               : value->kind == VALUE_INTEGER && element_holds(type, value->integer);
}

uint64_t element_bits(enum dtype type, struct value value) {
    union element element = {0};
    if (dtypes[type].is_real)
        element_store(dtype_part(type), &element, 0, value_real(value));
    else
        element_store_integer(type, &element, 0, value.integer);
    return element.bits;
}
