/* A buffer's recipe, evaluated. */
#include <math.h>

#include "job/buffer_init.h"
#include "plan/lower/job.h"

/* A copy with every name but the index replaced by its value. */
static struct expr *specialise(const struct job_maker *maker, const struct expr *expr,
                               struct error *error) {
    struct target *target = maker->target;
    struct expr *copy = expr_literal(maker->arena, expr->value, expr->at);
    if (expr->kind == EXPR_NAME && expr->slot < target->symbols.all.count)
        return point_read(&target->point, expr->slot, &copy->value, error) ? copy : NULL;
    copy->kind = expr->kind;
    copy->slot = expr->kind == EXPR_CALL ? expr->slot : 0;
    EACH(operand, expr->operands) {
        struct expr *inner = specialise(maker, *operand, error);
        if (!inner)
            return NULL;
        LIST_ADD(maker->arena, copy->operands, inner);
    }
    return copy;
}

static bool make_data_file(const struct job_maker *maker, const struct template *template,
                           const struct buffer *buffer, struct data_file *file,
                           struct error *error) {
    const char *path =
        template_fill(maker->arena, template, &maker->target->point, BACKEND_COUNT, error);
    return path && files_data(maker->files, path, buffer, template->at, file, error);
}

static bool make_random(const struct job_maker *maker, const struct buffer_recipe *recipe,
                        struct buffer *buffer, struct error *error) {
    struct point *point = &maker->target->point;
    struct buffer_init *init = &buffer->init;
    init->from = value_integer(0);
    init->to = value_integer(dtypes[buffer->type].is_real ? 1 : 100);
    if (!recipe->to)
        return true;
    if (!point_element(point, recipe->from, buffer->type, &init->from, error) ||
        !point_element(point, recipe->to, buffer->type, &init->to, error))
        return false;
    return (value_order(init->from, init->to) <= 0 &&
            isfinite(value_real(init->to) - value_real(init->from))) ||
           error_at(error, recipe->to->at, "'to' must be finite, and no less than 'from'");
}

static bool make_normal(struct point *point, const struct buffer_recipe *recipe,
                        struct buffer_init *init, struct error *error) {
    return point_number(point, recipe->from, "a mean", &init->from, error) &&
           point_number(point, recipe->to, "a standard deviation", &init->to, error) &&
           ((value_real(init->to) >= 0 &&
             isfinite(value_real(init->to) + value_real(init->from))) ||
            error_at(error, recipe->to->at, "'mean' and 'sd' must be finite, and 'sd' 0 or more"));
}

static bool make_formula(const struct job_maker *maker, const struct buffer_recipe *recipe,
                         struct buffer *buffer, struct error *error) {
    buffer->init.formula = specialise(maker, recipe->formula, error);
    /* Both ends are tried now, where an error can still point into the file. */
    uint64_t element;
    return buffer->init.formula && formula_element(buffer, 0, &element, error) &&
           formula_element(buffer, buffer->count - 1, &element, error);
}

static bool make_init(const struct job_maker *maker, const struct buffer_recipe *recipe,
                      struct buffer *buffer, struct error *error) {
    buffer->init.kind = recipe->init;
    if (init_is_drawn(recipe->init))
        buffer->init.seed = hash_string(maker->target->experiment->measuring.seed, buffer->name);
    switch (recipe->init) {
    case INIT_NORMAL: return make_normal(&maker->target->point, recipe, &buffer->init, error);
    case INIT_RANDOM: return make_random(maker, recipe, buffer, error);
    case INIT_CONSTANT:
        return point_element(&maker->target->point, recipe->from, buffer->type, &buffer->init.from,
                             error);
    case INIT_FORMULA: return make_formula(maker, recipe, buffer, error);
    case INIT_FILE: return make_data_file(maker, &recipe->file, buffer, &buffer->init.file, error);
    default: return true;
    }
}

static bool make_placement(struct target *target, const struct buffer_recipe *recipe,
                           struct buffer *buffer, struct error *error) {
    if (!recipe->stated_placement)
        return true;
    string_list words = target->symbols.all.items[recipe->placement].words;
    struct location at = recipe->stated_placement->at;
    int choice;
    if (!point_choice(&target->point, recipe->placement, words, &choice, error))
        return false;
    buffer->placement = choice < PLACEMENT_COUNT ? (enum placement)choice : PLACEMENT_SHARED;
    buffer->placement_is_stated = true;
    return buffer->role == ROLE_IN || !placement_is_table(buffer->placement) ||
           error_at(error, at,
                    "%s memory is for buffers that are only read, and the role of '%s' is %s",
                    placement_names[buffer->placement], buffer->name, role_names[buffer->role]);
}

static bool make_tolerance(struct point *point, const struct expr *expr, double *tolerance,
                           struct error *error) {
    struct value value;
    if (!expr)
        return true;
    if (!point_number(point, expr, "a tolerance", &value, error))
        return false;
    *tolerance = value_real(value);
    return *tolerance >= 0 || error_at(error, expr->at, "a tolerance cannot be negative");
}

bool jobs_make_buffer(const struct job_maker *maker, const struct buffer_recipe *recipe,
                      struct buffer *buffer, struct error *error) {
    struct point *point = &maker->target->point;
    *buffer = (struct buffer){recipe->name,
                              .role = recipe->role,
                              .symbol = recipe->symbol,
                              .rtol = NAN,
                              .atol = NAN,
                              .outliers = recipe->outliers,
                              .has_any_order = recipe->has_any_order};
    struct value count;
    if (!point_type(point, recipe->type, &buffer->type, error) ||
        !point_evaluate(point, recipe->count, &count, error) ||
        !value_to_size(count, 1, "a count", recipe->count->at, &buffer->count, error))
        return false;
    if (buffer->count > (size_t)INT64_MAX / 2 / dtypes[buffer->type].size)
        return error_at(error, recipe->count->at, "the size of '%s' in bytes overflows",
                        buffer->name);
    buffer->check = recipe->expected.parts.count ? CHECK_EXPECTED
                    : recipe->role == ROLE_OUT   ? CHECK_WRITTEN
                                                 : CHECK_NONE;
    return make_placement(maker->target, recipe, buffer, error) &&
           make_init(maker, recipe, buffer, error) &&
           make_tolerance(point, recipe->rtol, &buffer->rtol, error) &&
           make_tolerance(point, recipe->atol, &buffer->atol, error) &&
           (buffer->check != CHECK_EXPECTED ||
            make_data_file(maker, &recipe->expected, buffer, &buffer->expected, error));
}
