#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* An error that is ready to print. */
struct error_text {
    unsigned line, column;
    size_t file_length; /* the text starts with the file's name, unless this is 0 */
    const char *text;
};

/* Owns the `later` of all errors, so that an error can be copied or dropped with no cleanup. */
static _Thread_local struct arena later_errors;

/* The length in bytes of the first `count` UTF-8 characters, but at most `size`. */
static size_t skip_characters(const char *text, size_t size, size_t count) {
    size_t end = 0;
    for (; count && end < size; count--)
        for (end++; end < size && (text[end] & 0xc0) == 0x80;)
            end++;
    return end;
}

/* Copies the error's line. Of a long line, it copies only the part around the column. */
static void keep_excerpt(struct error *error, const char *line) {
    for (unsigned skipped = 1; line && skipped < error->line; skipped++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    if (!line)
        return;
    size_t length = strcspn(line, "\r\n");
    unsigned skipped = error->column > 120 && error->column <= length ? error->column - 60 : 0;
    size_t start = skip_characters(line, length, skipped), size = length - start;
    if (size >= sizeof error->excerpt)
        for (size = sizeof error->excerpt - 1; size && (line[start + size] & 0xc0) == 0x80;)
            size--;
    snprintf(error->excerpt, sizeof error->excerpt, "%.*s", (int)size, line + start);
    for (char *character = error->excerpt; *character; character++)
        if ((unsigned char)*character < ' ')
            *character = ' ';
    error->caret = error->column - skipped;
}

void error_record(struct error *error, struct location at, const char *format, ...) {
    char message[sizeof error->message]; /* arguments may be in `error` */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    *error = (struct error){.line = at.line, .column = at.column};
    snprintf(error->message, sizeof error->message, "%s", message);
    if (at.origin) {
        snprintf(error->file, sizeof error->file, "%s", at.origin->name);
        keep_excerpt(error, at.origin->text);
    }
}

void error_record_errno(struct error *error, const char *format, ...) {
    static const int shortages[] = {ENOSPC, EDQUOT, EFBIG, EMFILE, ENFILE,
                                    ENOMEM, EAGAIN, EIO,   ESTALE};
    int number = errno;
    char action[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(action, sizeof action, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", action, strerror(number));
    for (size_t i = 0; i < COUNT_OF(shortages); i++)
        error->blames_machine |= number == shortages[i];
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

static void format_first(const struct error *error, struct text *text) {
    if (*error->file)
        text_format(text, "%s:%u:%u: error: %s\n", error->file, error->line, error->column,
                    error->message);
    else
        text_format(text, "ksweep: error: %s\n", error->message);
    if (*error->excerpt)
        text_format(text, "%5u | %s\n      | %*s%s%s\n", error->line, error->excerpt,
                    (int)error->caret, "^", *error->hint ? " " : "", error->hint);
    else if (*error->hint)
        text_format(text, "  %s\n", error->hint);
}

static struct error_text text_of_first(struct arena *arena, const struct error *error) {
    struct text text = {0};
    format_first(error, &text);
    return (struct error_text){error->line, error->column, strlen(error->file),
                               text_finish(&text, arena)};
}

/* Orders errors by location. Those without one come last, and are equal only if their texts are. */
static int compare(const struct error_text *a, const struct error_text *b) {
    if (!a->file_length || !b->file_length)
        return a->file_length ? -1 : b->file_length ? 1 : strcmp(a->text, b->text);
    int order = strncmp(a->text, b->text, a->file_length + 1);
    if (order)
        return order;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static void add_later(struct error *all, const struct error_text *added) {
    size_t position = 0;
    while (position < all->later_count && compare(&all->later[position], added) < 0)
        position++;
    if (position < all->later_count && compare(&all->later[position], added) == 0)
        return;
    bool is_full = all->later_count == MAX_ERRORS - 1;
    all->is_cut_short |= is_full;
    all->later_count += !is_full;
    if (position == all->later_count)
        return;
    struct error_text *later = arena_new(&later_errors, all->later_count, sizeof *later);
    for (size_t i = 0; i < all->later_count; i++)
        later[i] = i == position ? *added : all->later[i - (i > position)];
    later[position].text = arena_string(&later_errors, added->text);
    all->later = later;
}

static void merge(struct error *all, const struct error *added) {
    struct arena arena = {0};
    struct error_text first = text_of_first(&arena, all), other = text_of_first(&arena, added);
    int order = compare(&other, &first);
    if (order < 0)
        memcpy(all, added, offsetof(struct error, later));
    if (order)
        add_later(all, order < 0 ? &first : &other);
    for (size_t i = 0; i < added->later_count; i++)
        if (compare(&added->later[i], &first))
            add_later(all, &added->later[i]);
    all->is_cut_short |= added->is_cut_short;
    arena_release(&arena);
}

bool errors_are_full(const struct errors *errors) {
    return errors->found && errors->found->is_cut_short;
}

bool errors_note(struct errors *errors, bool is_ok) {
    if (is_ok || errors_are_full(errors))
        return is_ok;
    if (errors->found)
        merge(errors->found, errors->error);
    else
        *(errors->found = memory_new(1, sizeof *errors->found)) = *errors->error;
    return false;
}

bool errors_finish(struct errors *errors) {
    if (!errors->found)
        return true;
    *errors->error = *errors->found;
    free(errors->found);
    errors->found = NULL;
    return false;
}

void errors_release_all(void) {
    arena_release(&later_errors);
}

enum exit_status error_exit_status(const struct error *error, enum exit_status status) {
    return status == EXIT_BAD_INPUT && error->blames_machine ? EXIT_NOTHING_MEASURED : status;
}

void error_print(const struct error *error, FILE *stream) {
    struct text text = {0};
    format_first(error, &text);
    for (size_t i = 0; i < error->later_count; i++)
        text_add(&text, error->later[i].text);
    if (error->is_cut_short)
        text_format(&text, "ksweep: stopped after %d errors\n", MAX_ERRORS);
    fputs(text.bytes, stream);
    text_release(&text);
}
