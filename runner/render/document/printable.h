/* Makes users' text safe to show, and measures it. Each format then escapes its own syntax. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* One line of valid UTF-8. Line breaks and tabs become spaces; other control characters, marks that
 * reorder text, and bytes that are not UTF-8 become '?'. */
NEVER_NULL const char *printable(struct arena *arena, const char *text);
/* The same, cut to `width` columns, of which the last three are then dots. */
NEVER_NULL const char *printable_within(struct arena *arena, const char *text, size_t width);
/* Cuts the names that are wider than `width`, but not where they differ from each other. If
 * different names would still look alike, all get more room. */
string_list printable_apart(struct arena *arena, string_list names, size_t width);
/* In terminal columns: a Chinese character takes two, and a combining accent none. */
size_t printable_width(const char *text);
/* The width in a proportional font, where capitals, m, w and = are wider than the average. */
double printable_breadth(const char *text);
/* Printable lines of a breadth up to `width`, broken at spaces where there are any. */
string_list printable_lines(struct arena *arena, const char *text, size_t width);

enum { UTF8_INVALID = 0xffff };

/* Reads a character and moves past it. A bad byte is UTF8_INVALID. */
uint32_t utf8_next(const char **text);
