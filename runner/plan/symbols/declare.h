/* Turns a value, a list, a range or a list of maps in the file into symbols and axes. A symbol with
 * an error is added too, and marked as broken. */
#pragma once

#include "plan/symbols/symbols.h"

/* How to read the scalars of a declaration. */
struct scalar_rules {
    bool identifiers_are_words; /* in a list, as under params */
    bool c_numbers_are_words;   /* such as 1.0f */
    bool all_are_words;
    bool rounds_up;
    string_list keywords;  /* always words, in any letter case */
    string_list spellings; /* these replace a word that differs only in letter case */
};

/* Adds `symbol` with the value or the axis that `node` describes. */
void declare(struct symbols *symbols, struct symbol symbol, const struct node *node,
             const struct scalar_rules *rules, struct errors *errors);
/* Adds a symbol for each of `names`, the keys of a list of maps, with rules for each. */
void declare_tuples(struct symbols *symbols, struct symbol symbol, const struct node *list,
                    string_list names, const struct scalar_rules *rules, struct errors *errors);
/* Adds NAME_x, NAME_y and NAME_z in consecutive slots, from a size, a shape or an axis of them. */
void declare_shape(struct symbols *symbols, struct symbol symbol, const struct node *node,
                   const struct scalar_rules *rules, struct errors *errors);
size_t declare_literal(struct symbols *symbols, struct symbol symbol, struct value value);
void declare_broken(struct symbols *symbols, struct symbol symbol);
/* Declares one of ksweep's own formulas, which must parse. Its errors point to the symbol. */
size_t declare_formula(struct symbols *symbols, struct symbol symbol, const char *formula);

/* The word that a value is without evaluation: a type, a quoted word or a list item. Or NULL. */
const char *declared_word(struct arena *arena, const struct node *value,
                          const struct scalar_rules *rules, bool in_list);

/* The words of a key that takes one of a few, such as `cache`, with any default first. Empty for
 * any other key. */
string_list mode_words(struct arena *arena, const char *key);
