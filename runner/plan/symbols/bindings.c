#include "plan/symbols/bindings.h"

#include <math.h>

#include "experiment/fields.h"
#include "job/buffer_init.h"

void bindings_init(struct bindings *bindings, struct arena *arena, const struct symbols *symbols) {
    *bindings = (struct bindings){
        .arena = arena,
        .symbols = symbols,
        .values = arena_new(arena, symbols->all.count, sizeof *bindings->values),
        .known_at = arena_new(arena, symbols->all.count, sizeof *bindings->known_at),
        .is_pinned = arena_new(arena, symbols->all.count, sizeof *bindings->is_pinned),
        .generation = 1,
    };
}

void bindings_set(struct bindings *bindings, size_t slot, struct value value) {
    bindings->values[slot] = value;
    bindings->generation++;
}

void bindings_pin(struct bindings *bindings, size_t slot, struct value value) {
    bindings_set(bindings, slot, value);
    bindings->is_pinned[slot] = true;
}

bool bindings_read(struct bindings *bindings, size_t slot, struct value *value,
                   struct error *error) {
    const struct symbol *symbol = &bindings->symbols->all.items[slot];
    if (symbol->expr && !bindings->is_pinned[slot] &&
        bindings->known_at[slot] != bindings->generation) {
        struct value *known = &bindings->values[slot];
        if (!(symbol->compute ? symbol->compute(symbol->context, bindings, known, error)
                              : bindings_evaluate(bindings, symbol->expr, known, error)))
            return false;
        bindings->known_at[slot] = bindings->generation;
    }
    *value = bindings->values[slot];
    return true;
}

static bool read_name(void *bindings, const struct expr *name, struct value *value,
                      struct error *error) {
    return bindings_read(bindings, name->slot, value, error);
}

bool bindings_evaluate(struct bindings *bindings, const struct expr *expr, struct value *value,
                       struct error *error) {
    return expr_evaluate(expr, &(struct expr_values){read_name, bindings}, value, error);
}

bool bindings_test(struct bindings *bindings, const struct expr *expr, bool *holds,
                   struct error *error) {
    return expr_test(expr, &(struct expr_values){read_name, bindings}, holds, error);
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

bool bindings_number(struct bindings *bindings, const struct expr *expr, const char *what,
                     struct value *value, struct error *error) {
    return bindings_evaluate(bindings, expr, value, error) &&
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

bool bindings_type(struct bindings *bindings, const struct expr *expr, enum dtype *type,
                   struct error *error) {
    struct value value;
    if (!bindings_evaluate(bindings, expr, &value, error))
        return false;
    if (value.kind != VALUE_WORD)
        return reject(value, "this", "a type", false, expr->at, error);
    if (dtype_named(value.word, type))
        return true;
    error_at(error, expr->at, "unknown type '%s'", value.word);
    return error_suggest(error, value.word, dtype_names(bindings->arena));
}

bool bindings_choice(struct bindings *bindings, size_t slot, int *choice, struct error *error) {
    const struct symbol *symbol = &bindings->symbols->all.items[slot];
    struct value value;
    if (!bindings_read(bindings, slot, &value, error))
        return false;
    struct node word = {NODE_SCALAR, symbol->at,
                        .text = value.kind == VALUE_WORD ? value.word
                                                         : value_string(bindings->arena, value)};
    return node_choice(&word, symbol->words,
                       string_ends(symbol->name, "_placement") ? "placement" : symbol->name, choice,
                       error);
}

bool bindings_element(struct bindings *bindings, const struct expr *expr, enum dtype type,
                      struct value *value, struct error *error) {
    const struct dtype_info *info = &dtypes[type];
    if (!bindings_evaluate(bindings, expr, value, error))
        return false;
    if (value_to_element(type, value))
        return true;
    const char *wanted = arena_format(bindings->arena, "a number that fits %s", info->name);
    return reject(*value, "this", wanted, !info->is_real, expr->at, error);
}
