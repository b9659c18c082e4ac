#include "base/error.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"

/* Keeps the line, or of a long one the part around the column. */
static void keep_excerpt(struct error *error, const char *line) {
    for (unsigned skipped = 1; line && skipped < error->line; skipped++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    if (!line)
        return;
    size_t length = strcspn(line, "\r\n");
    size_t start = error->column > 120 && error->column <= length ? error->column - 60 : 0;
    snprintf(error->excerpt, sizeof error->excerpt, "%.*s", (int)(length - start), line + start);
    for (char *character = error->excerpt; *character; character++)
        if ((unsigned char)*character < ' ')
            *character = ' ';
    error->caret = error->column - (unsigned)start;
}

void error_record(struct error *error, struct location at, const char *format, ...) {
    struct error fresh = {.line = at.line, .column = at.column}; /* arguments may be in `error` */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    if (at.origin) {
        snprintf(fresh.file, sizeof fresh.file, "%s", at.origin->name);
        keep_excerpt(&fresh, at.origin->text);
    }
    *error = fresh;
}

void error_record_errno(struct error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    char action[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", action, cause);
}

void error_record_hint(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->hint, sizeof error->hint, format, arguments);
    va_end(arguments);
}

void error_record_choices(struct error *error, const char *typed, string_list choices) {
    const char *closest = strings_closest(choices, typed);
    if (closest) {
        error_record_hint(error, "did you mean '%s'?", closest);
        return;
    }
    struct text all = {0};
    EACH(choice, choices)
        if (*choice)
            text_add_item(&all, ", ", *choice);
    if (all.length)
        error_record_hint(error, "choose from: %s", all.bytes);
    text_release(&all);
}

void error_print(const struct error *error, FILE *stream) {
    if (*error->file)
        fprintf(stream, "%s:%u:%u: error: %s\n", error->file, error->line, error->column,
                error->message);
    else
        fprintf(stream, "ksweep: error: %s\n", error->message);
    if (*error->excerpt)
        fprintf(stream, "%5u | %s\n      | %*s%s%s\n", error->line, error->excerpt,
                (int)error->caret, "^", *error->hint ? " " : "", error->hint);
    else if (*error->hint)
        fprintf(stream, "  %s\n", error->hint);
}
