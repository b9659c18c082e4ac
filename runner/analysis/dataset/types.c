#include "analysis/dataset/types.h"

/* These two words count as numbers in a comparison or a condition. */
static bool is_flag(const char *word) {
    return string_equal(word, "true") || string_equal(word, "false");
}

static bool holds_words(const struct dataset *data, const struct column *column) {
    switch (column->id) {
    case COLUMN_NONE:
        EACH(word, column->parameter->words)
            if (is_flag(*word))
                return false;
        return column->parameter->is_word ||
               column->parameter - data->results->parameters.items <= PARAMETER_DEVICE;
    case COLUMN_CASE:
    case COLUMN_STATUS:
    case COLUMN_REASON:
    case COLUMN_OCCUPANCY_BOUND:
    case COLUMN_TIMER: return true;
    case COLUMN_WARNINGS: return !column_is_flag(column);
    default: return false;
    }
}

/* Its text, if a literal or a name can only be a word; else NULL. */
static const char *word_in(const struct dataset *data, const struct expr *expr) {
    if (expr->kind == EXPR_NAME)
        return holds_words(data, &data->columns.items[expr->slot]) ? expr->name : NULL;
    bool is_word = expr->kind == EXPR_LITERAL && expr->value.kind == VALUE_WORD;
    return is_word && !is_flag(expr->value.word) ? expr->value.word : NULL;
}

static enum use use_of_operand(const struct expr *expr, size_t position, enum use use) {
    switch (expr->kind) {
    case EXPR_IF: return position ? use : USE_CONDITION;
    case EXPR_OR:
    case EXPR_AND:
    case EXPR_NOT: return USE_CONDITION;
    case EXPR_IN:
    case EXPR_EQUAL:
    case EXPR_UNEQUAL: return USE_ANY;
    case EXPR_CALL: return string_equal(expr->name, "sizeof") ? USE_ANY : USE_NUMBER;
    default: return USE_NUMBER;
    }
}

bool types_check(const struct dataset *data, const struct expr *expr, enum use use,
                 struct error *error) {
    const char *word = use == USE_ANY ? NULL : word_in(data, expr);
    if (word) {
        error_at(error, expr->at, "'%s' is a word, and %s is needed here", word,
                 use == USE_NUMBER ? "a number" : "a condition");
        return error_hint(error, "only ==, != and 'in' compare words");
    }
    for (size_t i = 0; i < expr->operands.count; i++)
        if (!types_check(data, expr->operands.items[i], use_of_operand(expr, i, use), error))
            return false;
    return true;
}

bool types_read(const struct dataset *data, const struct node *node, enum use use,
                struct expr **expr, struct error *error) {
    *expr = node ? node_expr(data->arena, node, error) : NULL;
    return !node ||
           (*expr && expr_bind(*expr, &data->names, error) && types_check(data, *expr, use, error));
}
