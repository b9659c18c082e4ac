#include "experiment/yaml/scalar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "experiment/yaml/pitfalls.h"

static struct location text_start(const struct node *node) {
    return (struct location){node->at.origin, node->at.line, node->at.column + node->is_quoted};
}

bool node_check_code(const struct node *node, struct error *error) {
    if (node->kind == NODE_SCALAR)
        return pitfalls_check_characters(node->text, strlen(node->text), text_start(node), error);
    return error_at(error, node->at, "expected a single value, and this is %s",
                    node_kind_phrase(node));
}

static bool check_formula(const struct node *node, struct error *error) {
    return node_check_code(node, error) && (!pitfalls_is_split_number(node->text) ||
                                            pitfalls_refuse_number(node->text, node->at, error));
}

struct expr *node_expr(struct arena *arena, const struct node *node, struct error *error) {
    return check_formula(node, error) ? expr_parse(arena, node->text, text_start(node), error)
                                      : NULL;
}

bool node_integer(struct arena *arena, const struct node *node, int64_t least, int64_t most,
                  int64_t *integer, struct error *error) {
    struct value value;
    if (!node_expr(arena, node, error))
        return false;
    if (!expr_constant(arena, node->text, text_start(node), &value, error) ||
        value.kind != VALUE_INTEGER || value.integer < least || value.integer > most)
        return error_at(error, node->at,
                        "expected a whole number from %" PRId64 " to %" PRId64 ", not '%s'", least,
                        most, node->text);
    *integer = value.integer;
    return true;
}

/* The unit after a number of 0 or more, or NULL. */
static const char *split_quantity(const struct node *node, double *number) {
    char *unit = NULL;
    *number = strtod(node->text, &unit);
    return unit != node->text && *number >= 0 && *number < 1e9 ? unit + strspn(unit, " ") : NULL;
}

static int find_word(string_list words, const char *word) {
    const char *known = word ? strings_spelling(words, word) : NULL;
    return known ? strings_find(words, known) : -1;
}

bool node_seconds(const struct node *node, double *seconds, struct error *error) {
    static const char *const units[] = {"us", "\u00b5s", "ms", "s", "min", "h"};
    static const double factors[] = {1e-6, 1e-6, 1e-3, 1, 60, 3600};
    if (!check_formula(node, error))
        return false;
    const char *unit = split_quantity(node, seconds);
    int found = find_word(STRINGS(units), unit);
    if (unit && !*unit && *seconds == 0)
        return true;
    if (found < 0 || *seconds * factors[found] > 1e9) {
        error_at(error, node->at, "expected a duration with its unit");
        return error_hint(error, "such as 200ms, 30s, 5min or 2h");
    }
    *seconds *= factors[found];
    return true;
}

bool node_fraction(const struct node *node, double *fraction, struct error *error) {
    if (!check_formula(node, error))
        return false;
    if (!string_equal(split_quantity(node, fraction), "%")) {
        error_at(error, node->at, "expected a percentage");
        return error_hint(error, "such as 5%%");
    }
    *fraction /= 100;
    return true;
}

bool node_choice(const struct node *node, string_list choices, const char *what, int *choice,
                 struct error *error) {
    if (!node_check_code(node, error))
        return false;
    int found = find_word(choices, node->text);
    *choice = found < 0 ? 0 : found;
    if (found >= 0)
        return true;
    error_at(error, node->at, "unknown %s '%s'", what, node->text);
    return error_suggest(error, node->text, choices);
}

bool node_boolean(const struct node *node, bool *answer, struct error *error) {
    static const char *const answers[] = {"false", "true"};
    int choice = *answer;
    bool ok = !node || node_choice(node, STRINGS(answers), "answer", &choice, error);
    *answer = choice;
    return ok;
}
