/* What word processors, web pages and other countries' habits put into typed text. */
#pragma once

#include "base/error.h"

/* A character that passes for one of ASCII's, or cannot be seen at all. */
struct lookalike {
    const char *bytes, *name;
    const char *plain; /* what to type instead */
};

/* The one that `text` starts with, or NULL. */
const struct lookalike *lookalike_at(const char *text);
/* Fails at the first one in `size` bytes of a line. `at` is where they start. */
bool pitfalls_check_characters(const char *text, size_t size, struct location at,
                               struct error *error);

/* Whether the text is a number with commas or spaces in it, such as 1,000,000 or 0,5s. */
bool pitfalls_is_split_number(const char *text);
/* Sets the error for such a number. Is false. */
bool pitfalls_refuse_number(const char *text, struct location at, struct error *error);
