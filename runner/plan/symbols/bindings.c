#include "plan/symbols/bindings.h"

#include <string.h>

#include <math.h>

#include "experiment/fields.h"
#include "job/buffer_init.h"

void point_init(struct point *point, const struct symbols *symbols) {
    *point = (struct point){
        .symbols = symbols,
        .values = arena_new(symbols->arena, symbols->all.count, sizeof *point->values),
        .known_at = arena_new(symbols->arena, symbols->all.count, sizeof *point->known_at),
        .is_pinned = arena_new(symbols->arena, symbols->all.count, sizeof *point->is_pinned),
        .moment = 1,
    };
}

void point_set(struct point *point, size_t slot, struct value value) {
    point->values[slot] = value;
    point->moment++;
}

void point_pin(struct point *point, size_t slot, struct value value) {
    point_set(point, slot, value);
    point->is_pinned[slot] = true;
}

void point_unpin(struct point *point) {
    memset(point->is_pinned, false, point->symbols->all.count);
    point->moment++;
}

bool point_read(struct point *point, size_t slot, struct value *value, struct error *error) {
    const struct expr *expr = point->symbols->all.items[slot].expr;
    if (expr && !point->is_pinned[slot] && point->known_at[slot] != point->moment) {
        if (!point_evaluate(point, expr, &point->values[slot], error))
            return false;
        point->known_at[slot] = point->moment;
    }
    *value = point->values[slot];
    return true;
}

static bool read_name(void *point, const struct expr *name, struct value *value,
                      struct error *error) {
    return point_read(point, name->slot, value, error);
}

bool point_evaluate(struct point *point, const struct expr *expr, struct value *value,
                    struct error *error) {
    return expr_evaluate(expr, &(struct expr_values){read_name, point}, value, error);
}

bool point_test(struct point *point, const struct expr *expr, bool *holds, struct error *error) {
    return expr_test(expr, &(struct expr_values){read_name, point}, holds, error);
}

static bool reject(struct value value, const char *what, const char *wanted, bool wants_whole,
                   struct location at, struct error *error) {
    struct text text = {0};
    value_print(&text, value);
    error_at(error, at, "%s must be %s, and here it is '%s'", what, wanted, text_string(&text));
    text_release(&text);
    if (value.kind == VALUE_WORD && string_equal(value.word, "auto"))
        error_hint(error, "with 'block: auto' the driver chooses, so no expression can use it");
    if (value.kind == VALUE_REAL && wants_whole && value.real != floor(value.real))
        error_hint(error, "'//' divides and rounds down, and ceil_div(a, b) rounds up");
    return false;
}

bool point_number(struct point *point, const struct expr *expr, const char *what,
                  struct value *value, struct error *error) {
    return point_evaluate(point, expr, value, error) &&
           (value_is_number(*value) || reject(*value, what, "a number", false, expr->at, error));
}

bool value_to_size(struct value value, size_t least, const char *what, struct location at,
                   size_t *size, struct error *error) {
    if (value.kind == VALUE_UNSIGNED)
        return error_at(error, at, "%s overflows: it must be less than 2^63", what);
    if (value.kind != VALUE_INTEGER)
        return reject(value, what, "a whole number", true, at, error);
    *size = (size_t)value.integer;
    return value.integer >= (int64_t)least ||
           reject(value, what, least ? "1 or more" : "0 or more", true, at, error);
}

bool point_type(struct point *point, const struct expr *expr, enum dtype *type,
                struct error *error) {
    struct value value;
    if (!point_evaluate(point, expr, &value, error))
        return false;
    if (value.kind != VALUE_WORD)
        return reject(value, "this", "a type", false, expr->at, error);
    if (dtype_named(value.word, type))
        return true;
    error_at(error, expr->at, "unknown type '%s'", value.word);
    return error_suggest(error, value.word, dtype_names(point->symbols->arena));
}

bool point_choice(struct point *point, size_t slot, string_list vocabulary, int *choice,
                  struct error *error) {
    const struct symbol *symbol = &point->symbols->all.items[slot];
    struct value value;
    if (!point_read(point, slot, &value, error))
        return false;
    struct node word = {
        NODE_SCALAR, symbol->at,
        .text = value.kind == VALUE_WORD ? value.word : value_string(point->symbols->arena, value)};
    return node_choice(&word, vocabulary,
                       string_ends(symbol->name, "_placement") ? "placement" : symbol->name, choice,
                       error);
}

bool point_element(struct point *point, const struct expr *expr, enum dtype type,
                   struct value *value, struct error *error) {
    const struct dtype_info *info = &dtypes[type];
    if (!point_evaluate(point, expr, value, error))
        return false;
    if (value_to_element(type, value))
        return true;
    const char *wanted = arena_format(point->symbols->arena, "a number that fits %s", info->name);
    return reject(*value, "this", wanted, !info->is_real, expr->at, error);
}
