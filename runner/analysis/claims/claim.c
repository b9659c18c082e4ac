#include "analysis/claims/claim.h"

#include "analysis/table/types.h"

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

static bool is_pick(const struct expr *expr) {
    return expr->kind == EXPR_CALL &&
           (string_equal(expr->name, "best") || string_equal(expr->name, "knee"));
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

static bool read_column(const struct sheet *sheet, const struct expr *name,
                        const struct column **column, struct error *error) {
    key_list keys;
    bool ok = sheet_keys(sheet, node_scalar(sheet->arena, name->name, name->at), &keys, error);
    *column = ok ? keys.items[0] : NULL;
    return ok;
}

static bool read_knee_axis(const struct sheet *sheet, const struct expr *call,
                           const struct column **axis, struct error *error) {
    struct expr *name = call->operands.count ? call->operands.items[0] : NULL;
    if (!name || name->kind != EXPR_NAME) {
        error_at(error, call->at, "knee(...) takes the name of an axis first");
        return error_hint(error, "as in knee(n) or knee(n, block == 32)");
    }
    return read_column(sheet, name, axis, error) && expr_bind(name, &sheet->names, error) &&
           types_check(sheet, name, USE_NUMBER, error);
}

static bool read_subject(const struct sheet *sheet, const struct expr *call,
                         struct subject *subject, struct error *error) {
    size_t first = string_equal(call->name, "knee");
    if (first && !read_knee_axis(sheet, call, &subject->knee, error))
        return false;
    if (call->operands.count > first + 1) {
        error_at(error, call->at, "%s(...) takes one condition", call->name);
        return error_hint(error, "join conditions with 'and'");
    }
    subject->condition = call->operands.count > first ? call->operands.items[first] : NULL;
    return !subject->condition || (expr_bind(subject->condition, &sheet->names, error) &&
                                   types_check(sheet, subject->condition, USE_CONDITION, error));
}

static bool take_pick(struct reading *reading, struct expr *field, struct error *error) {
    const struct sheet *sheet = reading->sheet;
    struct claim *claim = reading->claim;
    const struct expr *call = field->operands.items[0];
    struct subject picked = {0};
    const struct column *column;
    if (!read_subject(sheet, call, &picked, error) || !read_column(sheet, field, &column, error))
        return false;
    size_t subject = 1;
    while (subject < claim->subjects.count &&
           !(claim->subjects.items[subject].knee == picked.knee &&
             are_alike(claim->subjects.items[subject].condition, picked.condition)))
        subject++;
    if (subject > CLAIM_MAX_PICKS)
        return error_at(error, call->at, "a claim can pick at most %d cases", CLAIM_MAX_PICKS);
    if (subject == claim->subjects.count)
        LIST_ADD(sheet->arena, claim->subjects, picked);
    *field = (struct expr){EXPR_NAME, field->at, .name = field->name};
    LIST_ADD(sheet->arena, reading->fields, (struct field_of_pick){field, subject});
    return true;
}

static bool take_picks(struct reading *reading, struct expr *expr, struct error *error) {
    if (expr->kind == EXPR_FIELD && is_pick(expr->operands.items[0]))
        return take_pick(reading, expr, error);
    if (is_pick(expr)) {
        error_at(error, expr->at, "%s(...) is a case, not a number", expr->name);
        return error_hint(error, "follow it with a column, such as .time_us");
    }
    EACH(operand, expr->operands)
        if (!take_picks(reading, *operand, error))
            return false;
    return true;
}

/* A word names a status only where it is compared with the case's: a variant may be `wrong` too. */
static void note_statuses(const struct sheet *sheet, struct claim *claim, const struct expr *expr) {
    size_t slot = (size_t)(sheet_measure(sheet, COLUMN_STATUS) - sheet->columns.items);
    bool reads_status = false;
    EACH(operand, expr->operands)
        reads_status |= (*operand)->kind == EXPR_NAME && (*operand)->slot == slot;
    EACH(operand, expr->operands)
        for (enum status status = 0; reads_status && status < STATUS_COUNT; status++)
            claim->names_status[status] |=
                value_equal((*operand)->value, value_word(status_names[status]));
}

static void note_uses(const struct sheet *sheet, struct claim *claim, const struct expr *expr) {
    if (expr->kind == EXPR_NAME) {
        key_list *columns = &claim->subjects.items[expr->slot / sheet->columns.count].columns;
        const struct column *column = &sheet->columns.items[expr->slot % sheet->columns.count];
        if (!keys_contain(*columns, column))
            LIST_ADD(sheet->arena, *columns, column);
    }
    note_statuses(sheet, claim, expr);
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
        !expr_bind(claim->holds, &sheet->names, error) ||
        !types_check(sheet, claim->holds, USE_CONDITION, error))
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
           types_read(sheet, node_get(node, "cases"), USE_CONDITION, &claim->cases, error) &&
           (!per || sheet_keys(sheet, per, &claim->per, error));
}
