/* A precedence-climbing parser. Precedence and chained comparisons are Python's. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/operations.h"

enum precedence {
    CONDITIONAL,
    EITHER,
    BOTH,
    NEGATION,
    COMPARISON,
    SHIFT,
    SUM,
    PRODUCT,
    SIGN,
    POWER
};

/* MAX_TERMS bounds the depth of the tree, and so of every recursion over it. */
enum { MAX_TERMS = 1000 };

/* Where one spelling is a prefix of another, the longer comes first. */
static const struct infix {
    const char *spelling;
    enum expr_kind kind;
    enum precedence level;
} infixes[] = {
    {"or", EXPR_OR, EITHER},
    {"and", EXPR_AND, BOTH},
    {"in", EXPR_IN, COMPARISON},
    {"not", EXPR_NOT, COMPARISON},
    {"<<", EXPR_SHIFT_LEFT, SHIFT},
    {">>", EXPR_SHIFT_RIGHT, SHIFT},
    {"==", EXPR_EQUAL, COMPARISON},
    {"!=", EXPR_UNEQUAL, COMPARISON},
    {"<=", EXPR_AT_MOST, COMPARISON},
    {">=", EXPR_AT_LEAST, COMPARISON},
    {"<", EXPR_LESS, COMPARISON},
    {">", EXPR_GREATER, COMPARISON},
    {"+", EXPR_ADD, SUM},
    {"-", EXPR_SUBTRACT, SUM},
    {"**", EXPR_POWER, POWER},
    {"^", EXPR_POWER, POWER},
    {"*", EXPR_MULTIPLY, PRODUCT},
    {"//", EXPR_FLOOR_DIVIDE, PRODUCT},
    {"/", EXPR_DIVIDE, PRODUCT},
    {"%", EXPR_MODULO, PRODUCT},
};

static const struct {
    const char *typed, *hint;
} common_mistakes[] = {
    {"&&", "write 'and'"},
    {"||", "write 'or'"},
    {"!", "write 'not'"},
    {"=", "write '==' to compare"},
    {"?", "write 'x if condition else y'"},
    {"$", "in an expression a name needs no '$'"},
    {",", "write 1_000_000 for a large number, and [a, b] for a list"},
};

struct parser {
    struct arena *arena;
    const char *start, *next;
    struct location at;
    size_t terms;
    struct error *error;
};

static struct expr *parse_level(struct parser *parser, enum precedence level);

static struct location here(struct parser *parser) {
    while (isspace((unsigned char)*parser->next))
        parser->next++;
    struct location at = parser->at;
    at.column += (unsigned)(parser->next - parser->start);
    return at;
}

static bool sees(struct parser *parser, const char *token) {
    here(parser);
    return string_starts(parser->next, token) &&
           !(char_in_identifier(*token) && char_in_identifier(parser->next[strlen(token)]));
}

static bool takes(struct parser *parser, const char *token) {
    bool found = sees(parser, token);
    parser->next += found ? strlen(token) : 0;
    return found;
}

static struct expr *expected(struct parser *parser, const char *wanted) {
    struct location at = here(parser);
    if (*parser->next)
        error_at(parser->error, at, "expected %s before '%.20s'", wanted, parser->next);
    else
        error_at(parser->error, at, "expected %s at the end of '%s'", wanted, parser->start);
    for (size_t i = 0; i < COUNT_OF(common_mistakes); i++)
        if (string_starts(parser->next, common_mistakes[i].typed))
            error_hint(parser->error, "%s", common_mistakes[i].hint);
    return NULL;
}

/* Returns NULL if `a` is NULL, so that errors pass through. */
static struct expr *combine(struct parser *parser, enum expr_kind kind, struct location at,
                            struct expr *a, struct expr *b) {
    if (!a)
        return NULL;
    struct expr *expr = arena_new(parser->arena, 1, sizeof *expr);
    *expr = (struct expr){.kind = kind, .at = at};
    LIST_ADD(parser->arena, expr->operands, a);
    if (b)
        LIST_ADD(parser->arena, expr->operands, b);
    return expr;
}

struct expr *expr_literal(struct arena *arena, struct value value, struct location at) {
    struct expr *expr = arena_new(arena, 1, sizeof *expr);
    *expr = (struct expr){EXPR_LITERAL, at, .value = value};
    return expr;
}

static struct expr *parse_operands(struct parser *parser, struct expr *expr, const char *closer) {
    if (takes(parser, closer))
        return expr;
    do {
        struct expr *operand = parse_level(parser, CONDITIONAL);
        if (!operand)
            return NULL;
        LIST_ADD(parser->arena, expr->operands, operand);
    } while (takes(parser, ","));
    return takes(parser, closer) ? expr : expected(parser, *closer == ')' ? "')'" : "']'");
}

static const char *scan_name(struct parser *parser) {
    const char *start = parser->next;
    while (char_in_identifier(*parser->next) ||
           (*parser->next == '.' && char_in_identifier(parser->next[1])))
        parser->next++;
    return arena_copy(parser->arena, start, (size_t)(parser->next - start));
}

static struct expr *parse_name(struct parser *parser, struct location at) {
    struct expr *expr = arena_new(parser->arena, 1, sizeof *expr);
    *expr = (struct expr){EXPR_NAME, at, .name = scan_name(parser)};
    if (!takes(parser, "("))
        return expr;
    expr->kind = EXPR_CALL;
    if (!parse_operands(parser, expr, ")"))
        return NULL;
    at = here(parser);
    if (takes(parser, ".")) {
        expr = combine(parser, EXPR_FIELD, at, expr, NULL);
        expr->name = scan_name(parser);
    }
    return expr;
}

static struct expr *parse_quoted(struct parser *parser, struct location at) {
    const char *start = parser->next + 1, *end = strchr(start, *parser->next);
    if (!end) {
        error_at(parser->error, at, "this quote is never closed");
        return NULL;
    }
    parser->next = end + 1;
    const char *word = arena_copy(parser->arena, start, (size_t)(end - start));
    return expr_literal(parser->arena, value_word(word), at);
}

static const struct {
    const char *suffix;
    int64_t factor;
} units[] = {
    {"KiB", 1L << 10}, {"MiB", 1L << 20}, {"GiB", 1L << 30},  {"TiB", 1L << 40},
    {"kB", 1000},      {"MB", 1000000},   {"GB", 1000000000}, {"TB", 1000000000000},
};

/* Copies the number and its suffix without underscores. */
static const char *copy_number(const char *text, struct text *token) {
    bool hex = strncasecmp(text, "0x", 2) == 0;
    for (const char *start = text;; text++) {
        bool exponent_sign = (*text == '+' || *text == '-') && !hex && text > start &&
                             tolower(text[-1]) == 'e' && isdigit((unsigned char)text[1]);
        if (!char_in_identifier(*text) && *text != '.' && !exponent_sign)
            return text;
        if (*text != '_')
            text_add_char(token, *text);
    }
}

/* A long double holds every 64-bit integer, so that none is rounded for having a point in it. */
static bool read_digits(const char *token, char **end, struct location at, struct value *value,
                        struct error *error) {
    char *whole_end;
    errno = 0;
    double real = strtod(token, end);
    if (real == 0 && errno == ERANGE)
        return error_at(error, at, "'%s' is too small to tell from 0", token);
    errno = 0;
    uint64_t integer = strtoull(token, &whole_end, tolower(token[1]) == 'x' ? 16 : 10);
    if (whole_end == *end ? errno != 0 : !isfinite(real))
        return error_at(error, at, "'%s' overflows 64 bits", token);
    long double nearest = nearbyintl(strtold(token, NULL));
    if (whole_end == *end)
        value_from_wide(integer, value);
    else if (nearest < 0x1p63L && real == floor(real))
        *value = value_integer((int64_t)nearest);
    else
        *value = (struct value){VALUE_REAL, .real = real};
    value->is_floating = value->kind == VALUE_REAL || memchr(token, '.', (size_t)(*end - token));
    return true;
}

static const char *advice_for(const char *suffix) {
    if (*suffix == '.' && suffix[-1] == '.')
        return "a range is {from: 1, to: 8}";
    if (*suffix == 'x' && isdigit((unsigned char)suffix[1]))
        return "a shape is {x: 16, y: 8}, and a product is 16 * 8";
    return "numbers look like 1000, 1e6, 1_000_000, 0x100, 2^20, 64KiB or 0.5";
}

static bool read_number(const char *token, struct location at, struct value *value,
                        struct error *error) {
    if (token[0] == '0' && isdigit((unsigned char)token[1])) {
        error_at(error, at, "'%s' has a leading zero, which means octal to some tools", token);
        return error_hint(error, "write it without the zero");
    }
    char *suffix;
    if (!read_digits(token, &suffix, at, value, error))
        return false;
    if (!*suffix)
        return true;
    value->is_floating = false; /* 1.5MiB is a count of bytes */
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_equal(suffix, units[i].suffix))
            return operation_apply(EXPR_MULTIPLY, at, *value, value_integer(units[i].factor), value,
                                   error);
    error_at(error, at, "'%s' is not a number", token);
    return error_hint(error, "%s", advice_for(suffix));
}

static struct expr *parse_number(struct parser *parser, struct location at) {
    struct text token = {0};
    struct value value;
    parser->next = copy_number(parser->next, &token);
    bool ok = read_number(text_string(&token), at, &value, parser->error);
    text_release(&token);
    return ok ? expr_literal(parser->arena, value, at) : NULL;
}

/* Reads .inf and .nan, which are YAML's spellings of the words inf and nan. */
static const char *take_special(struct parser *parser) {
    static const char *const words[] = {"inf", "nan"};
    for (size_t i = 0; *parser->next == '.' && i < COUNT_OF(words); i++)
        if (strncasecmp(parser->next + 1, words[i], strlen(words[i])) == 0) {
            parser->next += 1 + strlen(words[i]);
            return words[i];
        }
    return NULL;
}

static struct expr *parse_term(struct parser *parser, enum precedence level) {
    struct location at = here(parser);
    if (++parser->terms > MAX_TERMS) {
        error_at(parser->error, parser->at, "an expression may have %d terms", MAX_TERMS);
        return NULL;
    }
    if (level <= NEGATION && takes(parser, "not"))
        return combine(parser, EXPR_NOT, at, parse_level(parser, NEGATION), NULL);
    if (takes(parser, "+"))
        return parse_level(parser, SIGN);
    if (takes(parser, "-")) {
        struct expr *zero = expr_literal(
            parser->arena, (struct value){VALUE_INTEGER, .is_negative_zero = true}, at);
        struct expr *operand = parse_level(parser, SIGN);
        return operand ? combine(parser, EXPR_SUBTRACT, at, zero, operand) : NULL;
    }
    if (takes(parser, "(")) {
        struct expr *inner = parse_level(parser, CONDITIONAL);
        return !inner || takes(parser, ")") ? inner : expected(parser, "')'");
    }
    const char *special = take_special(parser);
    if (special)
        return expr_literal(parser->arena, value_word(special), at);
    char first = *parser->next;
    if (first == '\'' || first == '"')
        return parse_quoted(parser, at);
    if (isdigit((unsigned char)parser->next[first == '.']))
        return parse_number(parser, at);
    return char_in_identifier(first) ? parse_name(parser, at) : expected(parser, "a value");
}

static struct expr *parse_membership(struct parser *parser, struct expr *subject, bool negated,
                                     struct location at) {
    if (negated && !takes(parser, "in"))
        return expected(parser, "'in'");
    const char *closer = takes(parser, "[") ? "]" : takes(parser, "(") ? ")" : NULL;
    if (!closer)
        return expected(parser, "a list such as [a, b]");
    struct expr *test = parse_operands(parser, combine(parser, EXPR_IN, at, subject, NULL), closer);
    return negated ? combine(parser, EXPR_NOT, at, test, NULL) : test;
}

static struct expr *parse_conditional(struct parser *parser, struct expr *chosen,
                                      struct location at) {
    struct expr *expr = combine(parser, EXPR_IF, at, parse_level(parser, EITHER), chosen);
    if (!expr)
        return NULL;
    struct expr *other =
        takes(parser, "else") ? parse_level(parser, CONDITIONAL) : expected(parser, "'else'");
    LIST_ADD(parser->arena, expr->operands, other);
    return other ? expr : NULL;
}

static const struct infix *next_infix(struct parser *parser) {
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (sees(parser, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

/* In a < b < c, the second comparison reads b from the text again: trees share no nodes. */
static struct expr *parse_again(struct parser *parser, const char *start) {
    const char *next = parser->next;
    parser->next = start;
    struct expr *expr = parse_level(parser, SHIFT);
    parser->next = next;
    return expr;
}

static struct expr *parse_infix(struct parser *parser, const struct infix *infix, struct expr *left,
                                struct location at) {
    if (infix->kind == EXPR_IN || infix->kind == EXPR_NOT)
        return parse_membership(parser, left, infix->kind == EXPR_NOT, at);
    struct expr *right = parse_level(parser, infix->level == POWER ? SIGN : infix->level + 1);
    return right ? combine(parser, infix->kind, at, left, right) : NULL;
}

static struct expr *parse_level(struct parser *parser, enum precedence level) {
    struct expr *left = parse_term(parser, level);
    const char *compared = NULL;
    for (const struct infix *infix; left && (infix = next_infix(parser));) {
        if (infix->level < level)
            return left;
        struct location at = here(parser);
        takes(parser, infix->spelling);
        bool is_chained = compared && infix->level == COMPARISON;
        bool is_membership = infix->kind == EXPR_IN || infix->kind == EXPR_NOT;
        struct expr *subject = is_chained ? parse_again(parser, compared) : left;
        compared = infix->level == COMPARISON && !is_membership ? parser->next : NULL;
        struct expr *made = subject ? parse_infix(parser, infix, subject, at) : NULL;
        left = made && is_chained ? combine(parser, EXPR_AND, at, left, made) : made;
    }
    struct location at = here(parser);
    bool conditional = left && level == CONDITIONAL && takes(parser, "if");
    return conditional ? parse_conditional(parser, left, at) : left;
}

struct expr *expr_parse(struct arena *arena, const char *text, struct location at,
                        struct error *error) {
    if (string_equal(text, "???")) { /* as `ksweep init` leaves it */
        error_at(error, at, "this value is still to be filled in");
        error_hint(error, "replace ??? with a number or an expression");
        return NULL;
    }
    struct parser parser = {arena, text, text, at, 0, error};
    struct expr *expr = parse_level(&parser, CONDITIONAL);
    here(&parser);
    return expr && *parser.next ? expected(&parser, "an operator") : expr;
}
