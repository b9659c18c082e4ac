#include "experiment/syntax.h"

#include <string.h>

#include "experiment/typing.h"

struct location syntax_locate(const struct origin *origin, yaml_mark_t mark) {
    return (struct location){origin, (unsigned)mark.line + 1, (unsigned)mark.column + 1};
}

static bool explain_byte(const yaml_parser_t *parser, const struct origin *origin,
                         struct error *error) {
    const char *text = origin->text;
    size_t offset = strnlen(text, parser->problem_offset);
    bool is_control = strstr(parser->problem, "control") != NULL;
    if (strstr(parser->problem, "trailing"))
        while (offset && (text[--offset] & 0xc0) == 0x80)
            continue;
    struct location at = {origin, 1, 1};
    for (size_t i = 0; i < offset; i++) {
        at.line += text[i] == '\n';
        at.column = text[i] == '\n' ? 1 : at.column + ((text[i] & 0xc0) != 0x80);
    }
    if (is_control) {
        error_at(error, at, "this is a control character, 0x%02x", (unsigned)parser->problem_value);
        return error_hint(error, "delete it");
    }
    error_at(error, at, "the byte 0x%02x is not UTF-8; the file may be in Latin-1 or Windows-1252",
             (unsigned char)text[offset]);
    return error_hint(error, "save it as UTF-8");
}

/* A stray character is a likelier cause than whatever libyaml expected there. */
static bool check_line(const struct origin *origin, yaml_mark_t mark, struct error *error) {
    const char *line = origin->text;
    for (size_t skipped = 0; line && skipped < mark.line; skipped++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    if (!line)
        return true;
    struct location at = {origin, (unsigned)mark.line + 1, 1};
    size_t indent = strspn(line, " -");
    if (line[indent] != '\t')
        return typing_check_characters(line, strcspn(line, "#\n"), at, error);
    at.column += (unsigned)indent;
    error_at(error, at, "this is a tab, and YAML cannot be indented with tabs");
    return error_hint(error, "indent with spaces");
}

bool syntax_explain(const yaml_parser_t *parser, const struct origin *origin, struct error *error) {
    if (!parser->problem)
        return error_set(error, "cannot read the YAML of %s", origin->name);
    if (parser->error == YAML_READER_ERROR)
        return explain_byte(parser, origin, error);
    if (!check_line(origin, parser->problem_mark, error) ||
        (parser->error == YAML_SCANNER_ERROR && parser->context &&
         !check_line(origin, parser->context_mark, error)))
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
