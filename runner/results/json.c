#include "results/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

json_t *json_from_text(const char *text) {
    json_t *json = text ? json_string(text) : json_null();
    if (json || !text)
        return json;
    struct text plain = {0};
    for (; *text; text++)
        text_add_bytes(&plain, (unsigned char)*text < 0x80 ? text : "?", 1);
    json = json_string(text_string(&plain));
    text_release(&plain);
    return json;
}

json_t *json_from_strings(string_list strings) {
    json_t *array = json_array();
    EACH(string, strings)
        json_array_append_new(array, json_from_text(*string));
    return array;
}

string_list json_to_strings(struct arena *arena, const json_t *array) {
    string_list strings = {0};
    size_t index;
    const json_t *item;
    json_array_foreach(array, index, item)
        if (json_is_string(item))
            LIST_ADD(arena, strings, json_string_value(item));
    return strings;
}

json_t *json_from_value(struct value value) {
    switch (value.kind) {
    case VALUE_INTEGER:
        return value.is_floating && fabs(value_real(value)) < 0x1p53 ? json_real(value_real(value))
                                                                     : json_integer(value.integer);
    case VALUE_UNSIGNED: /* jansson's integers are signed */
        return json_pack("{so}", "uint64", json_sprintf("%" PRIu64, (uint64_t)value.integer));
    case VALUE_REAL: return json_real(value.real);
    case VALUE_WORD: return json_from_text(value.word);
    default: return json_null();
    }
}

struct value json_to_value(const json_t *json) {
    if (json_is_integer(json))
        return value_integer(json_integer_value(json));
    if (json_is_real(json))
        return value_floating(json_real_value(json));
    struct value value = value_word(json_string_value(json));
    if (json_get_text(json, "uint64"))
        value_from_wide(strtoull(json_get_text(json, "uint64"), NULL, 10), &value);
    return value;
}

bool json_append_once(json_t *array, json_t *item) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), item))
            return false;
    return json_array_append(array, item) == 0;
}

void json_put_number(json_t *object, const char *key, double number) {
    if (isfinite(number))
        json_object_set_new(object, key, json_from_value(value_number(number)));
}

void json_put_text(json_t *object, const char *key, const char *text) {
    if (text && *text)
        json_object_set_new(object, key, json_from_text(text));
}

double json_get_number(const json_t *object, const char *key) {
    return value_real(json_to_value(json_object_get(object, key)));
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}
