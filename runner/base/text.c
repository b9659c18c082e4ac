#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_reserve(struct text *text, size_t size) {
    if (!text->bytes || text->capacity - text->length <= size) {
        text->capacity = text->length * 2 + size + 64;
        text->bytes = memory_resize(text->bytes, text->capacity, 1);
    }
    return text->bytes + text->length;
}

void text_truncate(struct text *text, size_t length) {
    text->length = length;
    if (text->bytes)
        text->bytes[length] = '\0';
}

void text_add_bytes(struct text *text, const void *bytes, size_t size) {
    char *end = text_reserve(text, size);
    if (size)
        memcpy(end, bytes, size);
    text_truncate(text, text->length + size);
}

void text_add(struct text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char character) {
    text_add_bytes(text, &character, 1);
}

void text_format(struct text *text, const char *format, ...) {
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        size_t size = (size_t)vsnprintf(text_reserve(text, room), room + 1, format, arguments);
        va_end(arguments);
        if (size <= room) {
            text->length += size;
            return;
        }
        room = size;
    }
}

void text_add_item(struct text *text, const char *separator, const char *item) {
    if (text->length)
        text_add(text, separator);
    text_add(text, item);
}

const char *text_string(const struct text *text) {
    return text->bytes ? text->bytes : "";
}

char *text_finish(struct text *text, struct arena *arena) {
    char *string = arena_copy(arena, text_string(text), text->length);
    text_release(text);
    return string;
}

void text_normalize(struct text *text) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf", CONTROL_Z = '\x1a';
    const char *next = text_string(text);
    while (string_starts(next, BYTE_ORDER_MARK))
        next += strlen(BYTE_ORDER_MARK);
    size_t length = 0;
    for (; *next; next++)
        if (!string_starts(next, "\r\n"))
            text->bytes[length++] = (char)(*next == '\r' ? '\n' : *next);
    while (length && text->bytes[length - 1] == CONTROL_Z)
        length--;
    text_truncate(text, length);
}

void text_release(struct text *text) {
    free(text->bytes);
    *text = (struct text){0};
}

bool string_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_starts(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends(const char *string, const char *suffix) {
    size_t length = strlen(string), wanted = strlen(suffix);
    return length >= wanted && strcmp(string + length - wanted, suffix) == 0;
}

bool char_in_identifier(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool string_is_identifier(const char *string) {
    const char *end = string;
    while (char_in_identifier(*end))
        end++;
    return end > string && !*end && !isdigit((unsigned char)*string);
}

string_list string_split(struct arena *arena, const char *string, const char *separators) {
    string_list parts = {0};
    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        LIST_ADD(arena, parts, arena_copy(arena, string, length));
        string += length;
    }
    return parts;
}

int strings_find(string_list list, const char *string) {
    for (size_t i = 0; i < list.count; i++)
        if (string_equal(list.items[i], string))
            return (int)i;
    return -1;
}

const char *strings_spelling(string_list list, const char *string) {
    const char *found = NULL;
    EACH(item, list)
        if (*item && strcasecmp(*item, string) == 0 && (!found || strcmp(*item, string) == 0))
            found = *item;
    return found;
}

void strings_add_once(struct arena *arena, string_list *list, const char *string) {
    if (strings_find(*list, string) < 0)
        LIST_ADD(arena, *list, string);
}

char *strings_join(struct arena *arena, string_list list, const char *separator) {
    struct text joined = {0};
    EACH(item, list)
        text_add_item(&joined, separator, *item);
    return text_finish(&joined, arena);
}

enum { MAX_SUGGESTION_LENGTH = 40 };

/* Counts insertions, deletions, changes and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
    size_t cost[MAX_SUGGESTION_LENGTH + 1][MAX_SUGGESTION_LENGTH + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            size_t least = cost[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
            size_t gap = (cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1]) + 1;
            least = gap < least ? gap : least;
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            cost[i][j] = swapped && cost[i - 2][j - 2] < least ? cost[i - 2][j - 2] + 1 : least;
        }
    return cost[rows][columns];
}

const char *strings_closest(string_list list, const char *typed) {
    size_t length = strlen(typed), least = (length + 1) / 3 + 1;
    const char *closest = NULL;
    EACH(item, list) {
        if (!*item || length > MAX_SUGGESTION_LENGTH || strlen(*item) > MAX_SUGGESTION_LENGTH)
            continue;
        size_t distance = edit_distance(typed, length, *item, strlen(*item));
        if (distance < least) {
            least = distance;
            closest = *item;
        }
    }
    return closest;
}
