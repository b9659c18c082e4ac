#include "report/claim/claim.h"

const struct field claim_fields[] = {
    {"says", NODE_SCALAR, NULL, "the claim in words", 0},
    {"holds", NODE_SCALAR, NULL, "a condition, such as best(tile == 32).time_us < 100",
     FIELD_REQUIRED},
    {"cases", NODE_SCALAR, NULL, "a condition that selects cases", 0},
    {"per", NODE_SCALAR | NODE_LIST, NULL, "the columns whose values are each judged apart", 0},
    {"required", NODE_SCALAR, NULL, "false for a claim that may fail without failing the run", 0},
    {0},
};

/* A best(...).column that has been turned into the column's plain name, so that it can be bound. */
struct field_of_pick {
    struct expr *name;
    size_t subject;
};

struct reading {
    const struct sheet *sheet;
    struct claim *claim;
    LIST(struct field_of_pick) fields;
};

static bool is_best(const struct expr *expr) {
    return expr->kind == EXPR_CALL && string_equal(expr->name, "best");
}

static bool are_alike(const struct expr *a, const struct expr *b) {
    if (!a || !b)
        return a == b;
    bool alike = a->kind == b->kind && a->slot == b->slot && value_equal(a->value, b->value) &&
                 a->operands.count == b->operands.count;
    for (size_t i = 0; alike && i < a->operands.count; i++)
        alike = are_alike(a->operands.items[i], b->operands.items[i]);
    return alike;
}

static bool take_pick(struct reading *reading, struct expr *field, struct error *error) {
    const struct sheet *sheet = reading->sheet;
    struct claim *claim = reading->claim;
    const struct expr *call = field->operands.items[0];
    if (call->operands.count > 1) {
        error_at(error, call->at, "best(...) takes one condition");
        return error_hint(error, "join conditions with 'and'");
    }
    struct expr *condition = call->operands.count ? call->operands.items[0] : NULL;
    key_list column;
    if ((condition && !expr_bind(condition, &sheet->names, error)) ||
        !sheet_keys(sheet, node_scalar(sheet->arena, field->name, field->at), &column, error))
        return false;
    size_t subject = 1;
    while (subject < claim->subjects.count &&
           !are_alike(claim->subjects.items[subject].condition, condition))
        subject++;
    if (subject > CLAIM_MOST_PICKS)
        return error_at(error, call->at, "a claim can pick at most %d cases", CLAIM_MOST_PICKS);
    if (subject == claim->subjects.count)
        LIST_ADD(sheet->arena, claim->subjects, (struct subject){.condition = condition});
    *field = (struct expr){EXPR_NAME, field->at, .name = field->name};
    LIST_ADD(sheet->arena, reading->fields, (struct field_of_pick){field, subject});
    return true;
}

static bool take_picks(struct reading *reading, struct expr *expr, struct error *error) {
    if (expr->kind == EXPR_FIELD && is_best(expr->operands.items[0]))
        return take_pick(reading, expr, error);
    if (is_best(expr)) {
        error_at(error, expr->at, "best(...) is a case, not a number");
        return error_hint(error, "follow it with a column, such as .time_us");
    }
    EACH(operand, expr->operands)
        if (!take_picks(reading, *operand, error))
            return false;
    return true;
}

static void note_uses(const struct sheet *sheet, struct claim *claim, const struct expr *expr) {
    if (expr->kind == EXPR_NAME) {
        key_list *columns = &claim->subjects.items[expr->slot / sheet->columns.count].columns;
        const struct column *column = &sheet->columns.items[expr->slot % sheet->columns.count];
        if (!keys_contain(*columns, column))
            LIST_ADD(sheet->arena, *columns, column);
    }
    for (enum status status = 0; status < STATUS_COUNT; status++)
        claim->names_status[status] |= value_equal(expr->value, value_word(status_names[status]));
    EACH(operand, expr->operands)
        note_uses(sheet, claim, *operand);
}

/* A bare number would hold whenever it is not 0, which is never what was meant. */
static bool check_is_condition(const struct sheet *sheet, const struct expr *expr,
                               struct error *error) {
    bool is_flag = expr->kind == EXPR_NAME && column_is_flag(sheet_column(sheet, expr->name));
    if (is_flag || (expr->kind >= EXPR_IF && expr->kind <= EXPR_AT_LEAST))
        return true;
    error_at(error, expr->at, "'holds' must be a condition");
    return error_hint(error, "compare this with something, as in ... < 100");
}

static bool read_holds(const struct sheet *sheet, const struct node *node, struct claim *claim,
                       struct error *error) {
    struct reading reading = {sheet, .claim = claim};
    LIST_ADD(sheet->arena, claim->subjects, (struct subject){0});
    claim->holds = node_expr(sheet->arena, node, error);
    if (!claim->holds || !take_picks(&reading, claim->holds, error) ||
        !expr_bind(claim->holds, &sheet->names, error))
        return false;
    EACH(field, reading.fields)
        field->name->slot += field->subject * sheet->columns.count;
    note_uses(sheet, claim, claim->holds);
    return check_is_condition(sheet, claim->holds, error);
}

bool claim_read(const struct sheet *sheet, const struct node *node, struct claim *claim,
                struct error *error) {
    *claim = (struct claim){node_get_text(node, "says"), node_get_text(node, "holds"),
                            .per = sheet_device_keys(sheet)};
    claim->says = claim->says ? claim->says : claim->text;
    if (claim->text && node_get_text(node, "cases"))
        claim->text = arena_format(sheet->arena, "%s, among the cases where %s", claim->text,
                                   node_get_text(node, "cases"));
    const struct node *per = node_get(node, "per");
    return fields_check(node, claim_fields, "a claim", 0, error) &&
           read_holds(sheet, node_get(node, "holds"), claim, error) &&
           required_read(node, &claim->is_required, error) &&
           sheet_expr(sheet, node_get(node, "cases"), &claim->cases, error) &&
           (!per || sheet_keys(sheet, per, &claim->per, error));
}
