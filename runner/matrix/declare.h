/* From the forms that a value can take in the file (one, a list, a range, a list of maps) to
 * symbols and axes. */
#pragma once

#include "matrix/symbols.h"

/* How to read the scalars of a declaration. */
struct reading {
    bool identifiers_are_words; /* in a list, as under params */
    bool all_are_words;
    bool rounds_up;
    string_list vocabulary; /* always words, in any letter case */
};

bool node_is_axis(const struct node *node);

/* Adds `symbol` with the value or the axis that `node` describes. A list of maps adds a symbol
 * for each of their keys instead. */
bool declare(struct symbols *symbols, struct symbol symbol, const struct node *node,
             const struct reading *reading, struct error *error);
/* Adds NAME_x, NAME_y and NAME_z in consecutive slots, from a size or a shape or an axis of them.
 */
bool declare_shape(struct symbols *symbols, struct symbol symbol, const struct node *node,
                   const struct reading *reading, struct error *error);
size_t declare_literal(struct symbols *symbols, struct symbol symbol, struct value value);
/* For ksweep's own formulas, which must parse. Errors in them point to the symbol. */
size_t declare_formula(struct symbols *symbols, struct symbol symbol, const char *formula);

/* The names that an entry of params or defines declares. */
string_list declared_names(struct arena *arena, const struct entry *entry);
/* Adds the words that such an entry gives to `name`, and gave it before --set. */
void declared_words(struct arena *arena, const struct entry *entry, const char *name,
                    string_list *words);
