#include "report/published/records.h"

#include <iconv.h>
#include <string.h>

#include "base/file.h"
#include "report/printable.h"

enum { LARGEST_FILE_BYTES = 1 << 20 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf", NO_BREAK_SPACE[] = "\xc2\xa0";

/* NULL for UTF-8. */
static const char *encoding_of(const char *bytes, size_t size) {
    if (string_starts(bytes, "\xff\xfe") || (size > 1 && bytes[0] && !bytes[1]))
        return "UTF-16LE";
    if (string_starts(bytes, "\xfe\xff") || (size > 1 && !bytes[0] && bytes[1]))
        return "UTF-16BE";
    while (*bytes)
        if (utf8_next(&bytes) == UTF8_INVALID)
            return "WINDOWS-1252";
    return NULL;
}

/* NULL if the bytes are not text. */
static char *decode(struct arena *arena, char *bytes, size_t size) {
    const char *encoding = encoding_of(bytes, size);
    if (!encoding)
        return strlen(bytes) == size ? bytes : NULL;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = 3 * size;
    char *text = arena_new(arena, room + 1, 1), *end = text;
    bool ok = iconv(converter, &bytes, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    return ok && text + strlen(text) == end ? text : NULL;
}

static void tidy_line_ends(char *text) {
    char *end = text;
    for (const char *at = text; *at; at++)
        if (*at != '\x1a' && !string_starts(at, "\r\n")) /* DOS ends a file with Ctrl-Z */
            *end++ = (char)(*at == '\r' ? '\n' : *at);
    *end = '\0';
}

const struct origin *records_load(struct arena *arena, const char *path, struct error *error) {
    struct file_view view = {0};
    if (!file_view_init(&view, path, error))
        return NULL;
    size_t size = view.size;
    char *bytes = size <= LARGEST_FILE_BYTES ? arena_copy(arena, view.bytes, size) : NULL;
    file_view_release(&view);
    if (!bytes) {
        error_set(error, "%s is larger than 1 MiB, the limit for a published table", path);
        return NULL;
    }
    char *text = decode(arena, bytes, size);
    if (!text) {
        error_set(error, "%s is not text", path);
        error_hint(error, "save the table as CSV");
        return NULL;
    }
    while (string_starts(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
    tidy_line_ends(text);
    struct origin *origin = arena_new(arena, 1, sizeof *origin);
    *origin = (struct origin){path, text};
    return origin;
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

static bool ends_cell(const struct scanner *scanner) {
    return !*scanner->next || *scanner->next == '\n' || *scanner->next == scanner->separator;
}

static const char *trimmed(char *text) {
    for (char *space; (space = strstr(text, NO_BREAK_SPACE));)
        space[0] = space[1] = ' ';
    size_t length = strlen(text);
    while (length && strchr(" \t\n", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t\n");
}

static struct record_cell scan_cell(struct arena *arena, struct scanner *scanner) {
    while (*scanner->next == ' ')
        take(scanner);
    struct location at = scanner->at;
    struct text text = {0};
    if (*scanner->next == '"' && strchr(scanner->next + 1, '"')) {
        take(scanner);
        while (*scanner->next) {
            char character = take(scanner);
            if (character == '"' && *scanner->next != '"')
                break;
            text_add_char(&text, (char)(character == '"' ? take(scanner) : character));
        }
    }
    while (!ends_cell(scanner))
        text_add_char(&text, take(scanner));
    return (struct record_cell){trimmed(text_finish(&text, arena)), at};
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
        } while (*scanner.next && take(&scanner) == separator);
        if (!is_blank)
            LIST_ADD(arena, records, cells);
    }
    return records;
}
