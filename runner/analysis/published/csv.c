#include "analysis/published/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/file.h"

enum { MAX_FILE_BYTES = 1 << 20 };

static const char NO_BREAK_SPACE[] = "\xc2\xa0", DIGITS[] = "0123456789";
static const char SPACED_SIGN[] = " \u00b1 "; /* its spaces separate no cells */

const char *records_skip_utf8(const char *text) {
    utf8proc_int32_t code;
    utf8proc_ssize_t length;
    while (*text && (length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code)) > 0)
        text += length;
    return text;
}

struct scanner {
    const char *next;
    struct location at;
    char separator;
};

static char take(struct scanner *scanner) {
    bool ends_line = *scanner->next == '\n';
    scanner->at.line += ends_line;
    scanner->at.column = ends_line ? 1 : scanner->at.column + 1;
    return *scanner->next++;
}

bool records_load(struct arena *arena, const char *path, struct origin *file,
                  struct location *bad_byte, struct error *error) {
    struct file_view view = {0};
    struct text text = {0};
    bool ok = file_view_init(&view, path, error) &&
              (view.size <= MAX_FILE_BYTES ||
               error_set(error, "%s is larger than 1 MiB, the limit for a published table", path));
    text_add_bytes(&text, view.bytes, ok ? view.size : 0);
    file_view_release(&view);
    bool has_nul = strlen(text_string(&text)) < text.length;
    text_normalize(&text);
    *file = (struct origin){path, .text = text_finish(&text, arena)};
    struct scanner scanner = {file->text, .at = {file, 1, 1}};
    for (const char *end = records_skip_utf8(file->text); scanner.next < end;)
        take(&scanner);
    *bad_byte = *scanner.next || has_nul ? scanner.at : (struct location){0};
    return ok;
}

bool separator_is_space(char separator) {
    return separator == ' ' || separator == TWO_SPACES;
}

static bool ends_cell(const struct scanner *scanner) {
    return !*scanner->next || *scanner->next == '\n' ||
           (scanner->separator == TWO_SPACES ? string_starts(scanner->next, "  ")
                                             : *scanner->next == scanner->separator);
}

static const char *trimmed(char *text) {
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        bool is_space = string_starts(at, NO_BREAK_SPACE);
        text[length++] = (char)(is_space ? ' ' : *at);
        at += is_space;
    }
    text[length] = '\0';
    while (length && strchr(" \t\n", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t\n");
}

/* A quote that does not close at the end of a cell is a plain character, and hides no rows. */
static bool opens_quotes(struct scanner scanner) {
    if (*scanner.next != '"')
        return false;
    const char *quote = strchr(scanner.next + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    if (!quote)
        return false;
    scanner.next = quote + 1;
    if (!ends_cell(&scanner))
        scanner.next += strspn(scanner.next, scanner.separator == '\t' ? " " : " \t");
    return ends_cell(&scanner);
}

static struct record_cell scan_cell(struct arena *arena, struct scanner *scanner) {
    while (*scanner->next == ' ')
        take(scanner);
    struct location at = scanner->at;
    struct text text = {0};
    if (opens_quotes(*scanner)) {
        take(scanner);
        while (*scanner->next) {
            char character = take(scanner);
            if (character == '"' && *scanner->next != '"')
                break;
            text_add_char(&text, (char)(character == '"' ? take(scanner) : character));
        }
    }
    while (!ends_cell(scanner) || string_starts(scanner->next, SPACED_SIGN))
        for (size_t i = string_starts(scanner->next, SPACED_SIGN) ? strlen(SPACED_SIGN) : 1; i--;)
            text_add_char(&text, take(scanner));
    const char *cell = trimmed(text_finish(&text, arena));
    size_t marks = scanner->separator == '|' ? strspn(cell, "*`") : 0; /* Markdown's emphasis */
    const char *close = marks ? memmem(cell + marks, strlen(cell + marks), cell, marks) : NULL;
    if (close)
        cell = arena_format(arena, "%.*s%s", (int)(close - cell - (ptrdiff_t)marks), cell + marks,
                            close + marks);
    return (struct record_cell){cell, at};
}

record_list records_split(struct arena *arena, const struct origin *file, char separator) {
    struct scanner scanner = {file->text, {file, 1, 1}, separator};
    record_list records = {0};
    while (*scanner.next) {
        record cells = {0};
        bool is_blank = true;
        do {
            LIST_ADD(arena, cells, scan_cell(arena, &scanner));
            is_blank &= !*cells.items[cells.count - 1].text;
        } while (*scanner.next && take(&scanner) != '\n');
        cells.count -=
            cells.count > 1 && !*cells.items[cells.count - 1].text && separator_is_space(separator);
        if (!is_blank)
            LIST_ADD(arena, records, cells);
    }
    return records;
}

struct record_cell record_cell_at(record cells, size_t position) {
    return position < cells.count ? cells.items[position]
                                  : (struct record_cell){"", cells.items[cells.count - 1].at};
}

/* The length of the separator of thousands that the text starts with, or 0. */
static size_t separator_length(const char *text, char mark) {
    static const char *const separators[] = {
        ".", ",", " ", "'", "\u2019", "\u202f", "\u2009",
    };
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (*text != mark && string_starts(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

bool numeral_read(const char *text, char mark, double *number) {
    struct text plain = {0};
    if (*text == '+' || *text == '-')
        text_add_char(&plain, *text++);
    size_t digits = strspn(text, DIGITS), gap;
    bool may_group = digits >= 1 && digits <= 3 && *text != '0';
    text_add_bytes(&plain, text, digits);
    text += digits;
    while (may_group && (gap = separator_length(text, mark)) && strspn(text + gap, DIGITS) == 3) {
        text_add_bytes(&plain, text + gap, 3);
        text += gap + 3;
    }
    if (*text == mark) {
        text_add_char(&plain, '.');
        text++;
    }
    bool is_plain = !text[strspn(text, "0123456789eE+-")];
    text_add(&plain, text);
    char *end;
    *number = strtod(text_string(&plain), &end);
    bool ok = is_plain && plain.length && !*end && isfinite(*number);
    text_release(&plain);
    return ok;
}

char numeral_mark(const char *text) {
    double number;
    bool with_point = numeral_read(text, '.', &number);
    bool with_comma = numeral_read(text, ',', &number);
    return (char)(with_point == with_comma ? 0 : with_point ? '.' : ',');
}

bool numeral_is_ambiguous(const char *text) {
    double with_point, with_comma;
    return numeral_read(text, '.', &with_point) && numeral_read(text, ',', &with_comma) &&
           with_point != with_comma;
}

bool numeral_is_digits(const char *text) {
    return *text && !text[strspn(text, DIGITS)];
}
