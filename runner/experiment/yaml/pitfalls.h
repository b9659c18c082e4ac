/* Refuses text that does not mean what its writer meant. Private to experiment/.
 *
 * A look-alike is a character outside ASCII that word processors and web pages put in place of a
 * space, a quote, a dash or a sign, or that is invisible. */
#pragma once

#include "experiment/yaml/node.h"

/* Fails at the first look-alike in the first `size` bytes of `text`, which starts at `at`. */
bool pitfalls_check_characters(const char *text, size_t size, struct location at,
                               struct error *error);
/* Fails if a scalar without quotes starts with a look-alike of a quote or a space. */
bool pitfalls_check_scalar(const struct node *node, struct error *error);
/* Fails for a call that was cut short: inside [] or {}, YAML splits f(a, b) at the comma. */
bool pitfalls_check_call(const struct node *node, struct error *error);

/* Whether the text is a number with commas or spaces in it, such as 1,000,000 or 0,5s. */
bool pitfalls_is_split_number(const char *text);
/* Sets the error for such a number, and returns false. */
bool pitfalls_refuse_number(const char *text, struct location at, struct error *error);
/* Inside [] or {}, YAML splits 1,000,000 and 0,5 into several values. These refuse each such
 * number, and join its parts again. */
void pitfalls_check_list(struct arena *arena, struct node *list, struct errors *errors);
void pitfalls_check_map(struct arena *arena, struct node *map, struct errors *errors);
