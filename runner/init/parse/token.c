#include "init/parse/token.h"

#include <ctype.h>
#include <string.h>

#include "base/c_text.h"

enum { MAX_BRACKET_DEPTH = 256 };

typedef LIST(struct token) token_list;

static size_t token_length(const char *text) {
    static const char *const operators[] = {
        "...", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "->",  "::",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    const char *raw_end = string_starts(text, "R\"(") ? strstr(text, ")\"") : NULL;
    if (raw_end)
        return (size_t)(raw_end + 2 - text);
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (string_starts(text, operators[i]))
            return strlen(operators[i]);
    const char *end = c_text_skip(text);
    while (isdigit((unsigned char)text[*text == '.']) && (*end == '.' || char_in_identifier(*end)))
        end = c_text_skip(end); /* over a number's fraction */
    return (size_t)(end - text);
}

/* In a line marker, 1 after the name means that an included file starts, and 2 that one ends. */
static token_list split(struct arena *arena, const char *text) {
    token_list tokens = {0};
    int depth = 0;
    bool is_parallel = false;
    LIST_ADD(arena, tokens, (struct token){.text = ";"}); /* so that token[-1] can be read */
    while (*(text += strspn(text, " \t\r\n\f\v"))) {
        size_t length = *text == '#' ? strcspn(text, "\n") : token_length(text);
        const char *file = string_starts(text, "# ") ? memchr(text, '"', length) : NULL;
        const char *mark = file ? c_text_skip(file) : "";
        depth += string_starts(mark, " 1") - string_starts(mark, " 2");
        if (*text != '#')
            LIST_ADD(arena, tokens,
                     (struct token){arena_copy(arena, text, length), NULL, !depth, is_parallel});
        is_parallel = string_starts(text, "#pragma omp parallel");
        text += length;
    }
    LIST_ADD(arena, tokens, (struct token){.text = ""});
    return tokens;
}

/* Finds the `>` that closes a `<`, or NULL. A `<` counts as a bracket only if nothing but types and
 * numbers come before that `>`. */
static const struct token *template_closer(const struct token *opener) {
    bool is_header = token_is(opener - 1, "template");
    for (const struct token *token = opener + 1; token < opener + MAX_BRACKET_DEPTH;
         token = token_next(token)) {
        if (token_is(token, ">"))
            return token;
        if (!char_in_identifier(*token->text) &&
            !token_is(token, is_header ? ", = ::" : ", * ::") &&
            !(token->closer && token_is(token, "<")))
            break;
    }
    return NULL;
}

static bool pair_brackets(token_list tokens) {
    struct token *open[MAX_BRACKET_DEPTH];
    size_t depth = 0;
    EACH(token, tokens) {
        if (token_is(token, "( [ {")) {
            if (depth == MAX_BRACKET_DEPTH)
                return false;
            open[depth++] = token;
        } else if (token_is(token, ") ] }")) {
            if (!depth || strchr("()[]{}", *open[depth - 1]->text)[1] != *token->text)
                return false;
            open[--depth]->closer = token;
        }
    }
    for (struct token *token = tokens.items + tokens.count - 1; token > tokens.items; token--)
        if (token_is(token, "<") && token_is_name(token - 1))
            token->closer = template_closer(token);
    return !depth;
}

bool tokens_read(struct arena *arena, const char *text, struct token_range *all,
                 struct error *error) {
    token_list tokens = split(arena, text);
    *all = (struct token_range){tokens.items + 1, tokens.items + tokens.count - 1};
    return pair_brackets(tokens) || error_set(error, "its brackets do not pair; does it compile?");
}

bool token_is(const struct token *token, const char *words) {
    size_t length = strlen(token->text);
    for (const char *at = words; length && (at = strstr(at, token->text)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

bool token_is_name(const struct token *token) {
    return string_is_identifier(token->text);
}

const struct token *token_next(const struct token *token) {
    return (token->closer ? token->closer : token) + 1;
}

struct token_range token_inside(const struct token *opener) {
    return opener->closer ? (struct token_range){opener + 1, opener->closer}
                          : (struct token_range){opener, opener};
}

bool tokens_is_empty(struct token_range tokens) {
    return tokens.start >= tokens.end;
}

bool tokens_equal(struct token_range a, struct token_range b) {
    if (a.end - a.start != b.end - b.start)
        return false;
    for (; a.start < a.end; a.start++, b.start++)
        if (!string_equal(a.start->text, b.start->text))
            return false;
    return true;
}

struct token_range tokens_before(struct token_range tokens, const struct token *token) {
    return (struct token_range){tokens.start, token};
}

struct token_range tokens_after(struct token_range tokens, const struct token *token) {
    return (struct token_range){token < tokens.end ? token_next(token) : tokens.end, tokens.end};
}

struct token_range tokens_unwrapped(struct token_range tokens) {
    while (token_is(tokens.start, "(") && tokens.start->closer + 1 == tokens.end)
        tokens = token_inside(tokens.start);
    return tokens;
}

const struct token *tokens_find(struct token_range tokens, const char *words) {
    for (const struct token *token = tokens.start; token < tokens.end; token = token_next(token))
        if (token_is(token, words))
            return token;
    return tokens.end;
}

bool tokens_has(struct token_range tokens, const char *words) {
    return tokens_find(tokens, words) != tokens.end;
}

token_range_list tokens_split(struct arena *arena, struct token_range tokens,
                              const char *separator) {
    token_range_list parts = {0};
    while (!tokens_is_empty(tokens)) {
        const struct token *end = tokens_find(tokens, separator);
        LIST_ADD(arena, parts, tokens_before(tokens, end));
        tokens = tokens_after(tokens, end);
    }
    return parts;
}

const char *tokens_string(struct arena *arena, struct token_range tokens) {
    struct text text = {0};
    for (const struct token *token = tokens.start; token < tokens.end; token++) {
        bool is_joined = token == tokens.start || token_is(token, ", :: < > [ ] )") ||
                         token_is(token - 1, ":: < [ ( * &");
        text_format(&text, "%s%s", is_joined ? "" : " ", token->text);
    }
    return text_finish(&text, arena);
}
