#include "experiment/yaml/characters.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static const char DIGITS[] = "0123456789";

static const struct lookalike lookalikes[] = {
    {"\u00a0", "a non-breaking space", " "},  {"\u202f", "a narrow non-breaking space", " "},
    {"\u2002", "a wide space", " "},          {"\u2003", "a wide space", " "},
    {"\u2009", "a thin space", " "},          {"\u3000", "a full-width space", " "},
    {"\u200b", "a zero-width space", ""},     {"\u200e", "a mark of direction", ""},
    {"\u00ad", "a soft hyphen", ""},          {"\ufeff", "a byte-order mark", ""},
    {"\u2018", "a curly quote", "'"},         {"\u2019", "a curly quote", "'"},
    {"\u201c", "a curly quote", "\""},        {"\u201d", "a curly quote", "\""},
    {"\u201e", "a curly quote", "\""},        {"\u2010", "a typographic hyphen", "-"},
    {"\u2011", "a non-breaking hyphen", "-"}, {"\u2013", "an en dash", "-"},
    {"\u2014", "an em dash", "--"},           {"\u2212", "a typographic minus", "-"},
    {"\u00d7", "a multiplication sign", "*"}, {"\u2264", "a typographic sign", "<="},
    {"\u2265", "a typographic sign", ">="},   {"\uff0c", "a full-width comma", ","},
    {"\uff1a", "a full-width colon", ":"},
};

const struct lookalike *lookalike_at(const char *text) {
    for (size_t i = 0; (*text & 0x80) && i < COUNT_OF(lookalikes); i++)
        if (string_starts(text, lookalikes[i].bytes))
            return &lookalikes[i];
    return NULL;
}

bool pitfalls_check_characters(const char *text, size_t size, struct location at,
                               struct error *error) {
    for (size_t i = 0; i < size; i++) {
        const struct lookalike *found = lookalike_at(text + i);
        at.column += !found && (text[i] & 0xc0) != 0x80;
        if (!found)
            continue;
        error_at(error, at, "this is %s", found->name);
        if (*found->plain && *found->plain != ' ')
            return error_hint(error, "type %s in its place", found->plain);
        return error_hint(error, *found->plain ? "type an ordinary space" : "delete it");
    }
    return true;
}

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

bool pitfalls_is_split_number(const char *text) {
    const char *start = skip_sign(text), *end = start + strspn(start, "0123456789.");
    return end > start && *end && strchr(", '", *end) && isdigit((unsigned char)end[1]);
}

/* True for 1,000 and 12,345,678, but not for 0,125 or 1234,567. */
static bool has_thousands(const char *number) {
    size_t first = strspn(number, DIGITS);
    bool fits = first <= 3 && *number != '0' && number[first] != '.';
    for (number += first; *number && strchr(", '", *number);
         number += 1 + strspn(number + 1, DIGITS))
        fits &= strspn(number + 1, DIGITS) == 3;
    return fits;
}

/* Copies `text`, with `mark` in place of each separator between digits. */
static void respell(const char *text, char mark, char *spelled, size_t size) {
    snprintf(spelled, size, "%s", text);
    for (; *spelled; spelled++)
        if (strchr(", '", *spelled) && isdigit((unsigned char)spelled[1]))
            *spelled = mark;
}

bool pitfalls_refuse_number(const char *text, struct location at, struct error *error) {
    const char *comma = strchr(text, ',');
    bool may_be_decimal = comma && comma == strrchr(text, ',') && !strchr(text, '.');
    char whole[48], decimal[sizeof whole];
    respell(text, '_', whole, sizeof whole);
    respell(text, '.', decimal, sizeof decimal);
    error_at(error, at, "'%s' is ambiguous: a number cannot hold a %s", text,
             comma ? "comma" : "space or an apostrophe");
    const char *list = "a list is [1, 2], with a space after each comma";
    if (has_thousands(skip_sign(text)))
        return may_be_decimal ? error_hint(error, "write %s or %s; %s", whole, decimal, list)
                              : error_hint(error, "write %s; %s", whole, list);
    return may_be_decimal ? error_hint(error, "write %s, with a decimal point; %s", decimal, list)
                          : error_hint(error, "numbers look like 1_000_000 or 0.5; %s", list);
}
