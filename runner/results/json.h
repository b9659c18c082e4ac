/* Converts between jansson's values and ksweep's. */
#pragma once

#include <jansson.h>

#include "expr/value.h"

/* Never NULL: bytes that are not UTF-8, as a compiler may print, become '?'. NULL becomes null. */
json_t *json_from_text(const char *text);
json_t *json_from_strings(string_list strings);
string_list json_to_strings(struct arena *arena, const json_t *array); /* borrows them */
json_t *json_from_value(struct value value);
struct value json_to_value(const json_t *json); /* borrows a word */

/* Appends a reference to `item`, unless the array has an equal one. Returns whether it did. */
bool json_append_once(json_t *array, json_t *item);
/* Leaves the key out for NaN, and for NULL or "". */
void json_put_number(json_t *object, const char *key, double number);
void json_put_text(json_t *object, const char *key, const char *text);
double json_get_number(const json_t *object, const char *key);    /* or NaN */
const char *json_get_text(const json_t *object, const char *key); /* or NULL */
