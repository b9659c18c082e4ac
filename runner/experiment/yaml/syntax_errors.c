#include "experiment/yaml/syntax_errors.h"

#include <string.h>

#include "base/text.h"
#include "experiment/yaml/pitfalls.h"

struct location syntax_locate(const struct origin *origin, yaml_mark_t mark) {
    return (struct location){origin, (unsigned)mark.line + 1, (unsigned)mark.column + 1};
}

static bool explain_byte(const yaml_parser_t *parser, const struct origin *origin,
                         struct error *error) {
    const char *text = (const char *)parser->input.string.start;
    size_t offset = strnlen(text, parser->problem_offset);
    if (strstr(parser->problem, "trailing"))
        while (offset && (text[--offset] & 0xc0) == 0x80)
            continue;
    struct location at = {origin, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        bool ends_line = text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
        at.line += ends_line;
        at.column = ends_line ? 1 : at.column + ((text[i] & 0xc0) != 0x80);
    }
    if (strstr(parser->problem, "control") && parser->problem_value) {
        error_at(error, at, "this is a control character, 0x%02x", (unsigned)parser->problem_value);
        return error_hint(error, "delete it");
    }
    error_at(error, at, "the byte 0x%02x is not UTF-8 text", (unsigned char)text[offset]);
    return error_hint(error, "save the file as UTF-8");
}

/* Whether YAML's own punctuation belongs at `offset`: after an indicator, or in a line that lacks
 * its colon. Within prose, any character is allowed. */
static bool expects_syntax(const char *line, size_t length, size_t offset) {
    size_t start = offset;
    while (start && line[start - 1] == ' ')
        start--;
    bool lacks_colon = !memchr(line, ':', length) && line[strspn(line, " ")] != '-';
    return !start || strchr(":-[{,", line[start - 1]) || lacks_colon;
}

/* A stray character is a likelier cause than whatever libyaml expected. `index` counts from 0. */
static bool check_line(const struct origin *origin, size_t index, struct error *error) {
    const char *line = origin->text;
    for (size_t skipped = 0; line && skipped < index; skipped++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    struct location at = {origin, (unsigned)index + 1, 1};
    size_t indent = line ? strspn(line, " -") : 0, length = line ? strcspn(line, "#\n") : 0;
    for (size_t i = 0; i < length; at.column += (line[i++] & 0xc0) != 0x80) {
        if ((line[i] & 0x80) && expects_syntax(line, length, i) &&
            !pitfalls_check_characters(line + i, 1, at, error))
            return false;
        if (i == indent && line[i] == '\t') {
            error_at(error, at, "this is a tab, and YAML cannot be indented with tabs");
            return error_hint(error, "indent with spaces");
        }
        if (i == indent && string_starts(line + i, "```")) {
            error_at(error, at, "this line is Markdown's fence around code, and no part of YAML");
            return error_hint(error, "delete it");
        }
    }
    return true;
}

/* Checks two lines, since libyaml often notices a mistake only on the next line. */
static bool check_lines(const yaml_parser_t *parser, const struct origin *origin,
                        struct error *error) {
    size_t line = parser->problem_mark.line;
    bool is_in_token = parser->error == YAML_SCANNER_ERROR && parser->context;
    return check_line(origin, line, error) &&
           check_line(origin, is_in_token ? parser->context_mark.line : line - (line > 0), error);
}

bool syntax_explain(const yaml_parser_t *parser, const struct origin *origin, struct error *error) {
    if (!parser->problem)
        return error_set(error, "cannot read the YAML of %s", origin->name);
    if (parser->error == YAML_READER_ERROR)
        return explain_byte(parser, origin, error);
    if (!check_lines(parser, origin, error))
        return false;
    error_at(error, syntax_locate(origin, parser->problem_mark), "%s", parser->problem);
    if (strstr(parser->problem, "cannot start any token"))
        return error_hint(error, "quote text that starts with %%, @ or `");
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return error_hint(error, "in double quotes \\ starts an escape; write paths with /");
    if (parser->context)
        return error_hint(error,
                          "%s that starts on line %zu; check the indentation and brackets, and "
                          "quote text that holds : , [ ] { or }",
                          parser->context, parser->context_mark.line + 1);
    return error_hint(error, "check the indentation, and quote text that holds ': '");
}
