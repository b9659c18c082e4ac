/* The values of a target's symbols at one combination of its axes. */
#pragma once

#include "base/dtype.h"
#include "plan/symbols/symbols.h"

/* Derived values are worked out when first read, so `where` can guard one that would fail. */
struct bindings {
    struct arena *arena;
    const struct symbols *symbols;
    struct value *values;
    bool *is_pinned;
    uint64_t generation; /* goes up whenever a value is set */
    uint64_t *known_at;  /* the generation in which each derived value was worked out */
};

void bindings_init(struct bindings *bindings, struct arena *arena, const struct symbols *symbols);
void bindings_set(struct bindings *bindings, size_t slot, struct value value);
/* Sets a value in place of the one that the symbol's expression gives. */
void bindings_pin(struct bindings *bindings, size_t slot, struct value value);
bool bindings_read(struct bindings *bindings, size_t slot, struct value *value,
                   struct error *error);

bool bindings_evaluate(struct bindings *bindings, const struct expr *expr, struct value *value,
                       struct error *error);
bool bindings_test(struct bindings *bindings, const struct expr *expr, bool *holds,
                   struct error *error);
bool bindings_number(struct bindings *bindings, const struct expr *expr, const char *what,
                     struct value *value, struct error *error);
bool bindings_type(struct bindings *bindings, const struct expr *expr, enum dtype *type,
                   struct error *error);
/* The position of a symbol's value among its `words`. */
bool bindings_choice(struct bindings *bindings, size_t slot, int *choice, struct error *error);
/* Evaluates a number that the type can hold. For a real type, nan and inf are numbers. */
bool bindings_element(struct bindings *bindings, const struct expr *expr, enum dtype type,
                      struct value *value, struct error *error);

/* Converts a value to a size. `what` and `at` are for the error. */
bool value_to_size(struct value value, size_t least, const char *what, struct location at,
                   size_t *size, struct error *error);
