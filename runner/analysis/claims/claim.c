#include "analysis/claims/claim.h"

const struct field claim_fields[] = {
    {"says", NODE_SCALAR, NULL, "the claim in words", 0},
    {"holds", NODE_SCALAR, NULL, "a condition, such as best(tile == 32).time_us < 100",
     FIELD_REQUIRED},
    {"cases", NODE_SCALAR, NULL, "a condition that selects cases", 0},
    {"per", NODE_SCALAR | NODE_LIST, NULL, "the columns whose values are each judged apart", 0},
    {"required", NODE_SCALAR, NULL, "false for a claim that may fail without failing the run", 0},
    {0},
};

/* A best(...).column, which is replaced by the column's name so that expr_bind can bind it. */
struct field_of_pick {
    struct expr *name;
    size_t subject;
};

struct claim_reader {
    const struct dataset *data;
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

static bool read_column(const struct dataset *data, const struct expr *name,
                        const struct column **column, struct error *error) {
    key_list keys;
    bool ok = dataset_keys(data, node_scalar(data->arena, name->name, name->at), &keys, error);
    *column = ok ? keys.items[0] : NULL;
    return ok;
}

static bool read_knee_axis(const struct dataset *data, const struct expr *call,
                           const struct column **axis, struct error *error) {
    struct expr *name = call->operands.count ? call->operands.items[0] : NULL;
    if (!name || name->kind != EXPR_NAME) {
        error_at(error, call->at, "knee(...) takes the name of an axis first");
        return error_hint(error, "as in knee(n) or knee(n, block == 32)");
    }
    return read_column(data, name, axis, error) && dataset_bind(data, name, USE_NUMBER, error);
}

static bool read_subject(const struct dataset *data, const struct expr *call,
                         struct claim_subject *subject, struct error *error) {
    size_t first = string_equal(call->name, "knee");
    if (first && !read_knee_axis(data, call, &subject->knee, error))
        return false;
    if (call->operands.count > first + 1) {
        error_at(error, call->at, "%s(...) takes one condition", call->name);
        return error_hint(error, "join conditions with 'and'");
    }
    subject->condition = call->operands.count > first ? call->operands.items[first] : NULL;
    return !subject->condition || dataset_bind(data, subject->condition, USE_CONDITION, error);
}

static bool take_pick(struct claim_reader *reader, struct expr *field, struct error *error) {
    const struct dataset *data = reader->data;
    struct claim *claim = reader->claim;
    const struct expr *call = field->operands.items[0];
    struct claim_subject picked = {0};
    const struct column *column;
    if (!read_subject(data, call, &picked, error) || !read_column(data, field, &column, error))
        return false;
    size_t subject = 1;
    while (subject < claim->subjects.count &&
           !(claim->subjects.items[subject].knee == picked.knee &&
             are_alike(claim->subjects.items[subject].condition, picked.condition)))
        subject++;
    if (subject > CLAIM_MAX_PICKS)
        return error_at(error, call->at, "a claim can pick at most %d cases", CLAIM_MAX_PICKS);
    if (subject == claim->subjects.count)
        LIST_ADD(data->arena, claim->subjects, picked);
    *field = (struct expr){EXPR_NAME, field->at, .name = field->name};
    LIST_ADD(data->arena, reader->fields, (struct field_of_pick){field, subject});
    return true;
}

static bool take_picks(struct claim_reader *reader, struct expr *expr, struct error *error) {
    if (expr->kind == EXPR_FIELD && is_pick(expr->operands.items[0]))
        return take_pick(reader, expr, error);
    if (is_pick(expr)) {
        error_at(error, expr->at, "%s(...) is a case, not a number", expr->name);
        return error_hint(error, "follow it with a column, such as .time_us");
    }
    EACH(operand, expr->operands)
        if (!take_picks(reader, *operand, error))
            return false;
    return true;
}

/* A word names a status only if it is compared with `status`: a variant may be called `wrong`. */
static void note_statuses(const struct dataset *data, struct claim *claim,
                          const struct expr *expr) {
    size_t slot = (size_t)(dataset_column_of(data, COLUMN_STATUS) - data->columns.items);
    bool reads_status =
        LIST_ANY(name, expr->operands, (*name)->kind == EXPR_NAME && (*name)->slot == slot);
    EACH(operand, expr->operands)
        for (enum status status = 0; reads_status && status < STATUS_COUNT; status++)
            claim->names_status[status] |=
                value_equal((*operand)->value, value_word(status_names[status]));
}

static void note_uses(const struct dataset *data, struct claim *claim, const struct expr *expr) {
    if (expr->kind == EXPR_NAME) {
        key_list *columns = &claim->subjects.items[expr->slot / data->columns.count].columns;
        const struct column *column = &data->columns.items[expr->slot % data->columns.count];
        if (!keys_contain(*columns, column))
            LIST_ADD(data->arena, *columns, column);
    }
    note_statuses(data, claim, expr);
    EACH(operand, expr->operands)
        note_uses(data, claim, *operand);
}

/* A bare number would hold whenever it is not 0, which is never what was meant. */
static bool check_is_condition(const struct dataset *data, const struct expr *expr,
                               struct error *error) {
    bool is_flag = expr->kind == EXPR_NAME && column_is_flag(dataset_column(data, expr->name));
    if (is_flag || expr->kind == EXPR_IF || expr_is_condition(expr))
        return true;
    error_at(error, expr->at, "'holds' must be a condition");
    return error_hint(error, "compare this with something, as in ... < 100");
}

static bool read_holds(const struct dataset *data, const struct node *node, struct claim *claim,
                       struct error *error) {
    struct claim_reader reader = {data, .claim = claim};
    LIST_ADD(data->arena, claim->subjects, (struct claim_subject){0});
    claim->holds = node_expr(data->arena, node, error);
    if (!claim->holds || !take_picks(&reader, claim->holds, error) ||
        !dataset_bind(data, claim->holds, USE_CONDITION, error))
        return false;
    EACH(field, reader.fields)
        field->name->slot += field->subject * data->columns.count;
    note_uses(data, claim, claim->holds);
    return check_is_condition(data, claim->holds, error);
}

bool claim_read(const struct dataset *data, const struct node *node, struct claim *claim,
                struct error *error) {
    *claim = (struct claim){node_get_text(node, "says"), node_get_text(node, "holds"),
                            .per = dataset_device_keys(data)};
    claim->says = claim->says ? claim->says : claim->text;
    if (claim->text && node_get_text(node, "cases"))
        claim->text = arena_format(data->arena, "%s, among the cases where %s", claim->text,
                                   node_get_text(node, "cases"));
    const struct node *per = node_get(node, "per");
    return fields_check(node, claim_fields, "a claim", 0, error) &&
           read_holds(data, node_get(node, "holds"), claim, error) &&
           required_read(node, &claim->is_required, error) &&
           dataset_read_expr(data, node_get(node, "cases"), USE_CONDITION, &claim->cases, error) &&
           (!per || dataset_keys(data, per, &claim->per, error));
}
