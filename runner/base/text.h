/* A growing string, and helpers for plain ones. */
#pragma once

#include "base/memory.h"

/* Bytes on the heap, always followed by a NUL. A zeroed one is empty. */
struct text {
    char *bytes;
    size_t length, capacity;
};

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const void *bytes, size_t size);
void text_add_char(struct text *text, char character);
PRINTF_LIKE(2) void text_format(struct text *text, const char *format, ...);
/* Adds `item`, after `separator` unless the text is empty. */
void text_add_item(struct text *text, const char *separator, const char *item);
/* Makes room for `size` more bytes and returns where they go; text_truncate then sets the end. */
NEVER_NULL char *text_reserve(struct text *text, size_t size);
void text_truncate(struct text *text, size_t length);
NEVER_NULL const char *text_string(const struct text *text);
/* Releases the text and returns its contents, now owned by the arena. */
NEVER_NULL char *text_finish(struct text *text, struct arena *arena);
void text_release(struct text *text);
/* Drops a UTF-8 byte-order mark and DOS's closing Ctrl-Z, and ends every line with a line feed
 * alone. The text then ends at its first NUL. */
void text_normalize(struct text *text);

bool string_equal(const char *a, const char *b); /* either may be NULL */
bool string_starts(const char *string, const char *prefix);
bool string_ends(const char *string, const char *suffix);
bool char_in_identifier(char character);
bool string_is_identifier(const char *string);
/* The non-empty runs between any of the `separators`. */
string_list string_split(struct arena *arena, const char *string, const char *separators);

/* The position of `string` in the list, or -1. */
int strings_find(string_list list, const char *string);
/* The entry that equals `string`, or else one that differs only in letter case, or else NULL. */
const char *strings_spelling(string_list list, const char *string);
void strings_add_once(struct arena *arena, string_list *list, const char *string);
/* Adds a formatted string to the list. */
#define strings_format(arena, list, ...) LIST_ADD(arena, *(list), arena_format(arena, __VA_ARGS__))
NEVER_NULL char *strings_join(struct arena *arena, string_list list, const char *separator);
/* The entry that `typed` is most likely a misspelling of, or NULL. Skips NULL entries. */
const char *strings_closest(string_list list, const char *typed);

/* A list over a constant array of strings. It must not be added to. */
#define STRINGS(array) ((string_list){(const char **)(array), COUNT_OF(array), 0})
