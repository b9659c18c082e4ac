#include "init/parse/token.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_BRACKETS = 256 };

typedef LIST(struct token) token_list;

static size_t literal_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != *text && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == *text);
}

static size_t token_length(const char *text) {
    static const char *const operators[] = {
        "...", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "->",  "::",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    const char *raw_end = string_starts(text, "R\"(") ? strstr(text, ")\"") : NULL;
    if (raw_end)
        return (size_t)(raw_end + 2 - text);
    if (*text == '"' || *text == '\'')
        return literal_length(text);
    size_t length = 0;
    bool is_number = isdigit((unsigned char)text[*text == '.']);
    while (char_in_identifier(text[length]) ||
           (is_number && (text[length] == '.' || text[length] == '\'')))
        length++;
    for (size_t i = 0; !length && i < COUNT_OF(operators); i++)
        if (string_starts(text, operators[i]))
            length = strlen(operators[i]);
    return length ? length : 1;
}

/* After a file's name, the preprocessor writes 1 where it enters it, and 2 where it returns. */
static token_list split(struct arena *arena, const char *text) {
    token_list tokens = {0};
    int depth = 0;
    bool is_parallel = false;
    LIST_ADD(arena, tokens, (struct token){.text = ";"}); /* so that each has one before it */
    while (*(text += strspn(text, " \t\r\n\f\v"))) {
        size_t length = *text == '#' ? strcspn(text, "\n") : token_length(text);
        const char *file = string_starts(text, "# ") ? memchr(text, '"', length) : NULL;
        const char *mark = file ? file + literal_length(file) : "";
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

/* Without the names' meanings, `<` is taken for a bracket where only types and numbers follow. */
static const struct token *template_closer(const struct token *opener) {
    bool is_header = token_is(opener - 1, "template");
    for (const struct token *token = opener + 1; token < opener + DEEPEST_BRACKETS;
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
    struct token *open[DEEPEST_BRACKETS];
    size_t depth = 0;
    EACH(token, tokens) {
        if (token_is(token, "( [ {")) {
            if (depth == DEEPEST_BRACKETS)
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

bool tokens_read(struct arena *arena, const char *text, struct phrase *all, struct error *error) {
    token_list tokens = split(arena, text);
    *all = (struct phrase){tokens.items + 1, tokens.items + tokens.count - 1};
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

struct phrase token_inside(const struct token *opener) {
    return opener->closer ? (struct phrase){opener + 1, opener->closer}
                          : (struct phrase){opener, opener};
}

bool phrase_is_empty(struct phrase phrase) {
    return phrase.start >= phrase.end;
}

bool phrase_equal(struct phrase a, struct phrase b) {
    if (a.end - a.start != b.end - b.start)
        return false;
    for (; a.start < a.end; a.start++, b.start++)
        if (!string_equal(a.start->text, b.start->text))
            return false;
    return true;
}

struct phrase phrase_before(struct phrase phrase, const struct token *token) {
    return (struct phrase){phrase.start, token};
}

struct phrase phrase_after(struct phrase phrase, const struct token *token) {
    return (struct phrase){token < phrase.end ? token_next(token) : phrase.end, phrase.end};
}

struct phrase phrase_unwrapped(struct phrase phrase) {
    while (token_is(phrase.start, "(") && phrase.start->closer + 1 == phrase.end)
        phrase = token_inside(phrase.start);
    return phrase;
}

const struct token *phrase_find(struct phrase phrase, const char *words) {
    for (const struct token *token = phrase.start; token < phrase.end; token = token_next(token))
        if (token_is(token, words))
            return token;
    return phrase.end;
}

bool phrase_has(struct phrase phrase, const char *words) {
    return phrase_find(phrase, words) != phrase.end;
}

phrase_list phrase_split(struct arena *arena, struct phrase phrase, const char *separator) {
    phrase_list parts = {0};
    while (!phrase_is_empty(phrase)) {
        const struct token *end = phrase_find(phrase, separator);
        LIST_ADD(arena, parts, phrase_before(phrase, end));
        phrase = phrase_after(phrase, end);
    }
    return parts;
}

const char *phrase_string(struct arena *arena, struct phrase phrase) {
    struct text text = {0};
    for (const struct token *token = phrase.start; token < phrase.end; token++) {
        bool is_joined = token == phrase.start || token_is(token, ", :: < > [ ] )") ||
                         token_is(token - 1, ":: < [ ( * &");
        text_format(&text, "%s%s", is_joined ? "" : " ", token->text);
    }
    return text_finish(&text, arena);
}
