#include "plan/lower/buffer.h"

#include <math.h>

#include "backend/registry.h"
#include "base/file.h"
#include "job/buffer_init.h"
#include "plan/target/layout.h"

/* Copies a formula, with every name but the index replaced by its value. */
static struct expr *specialize(const struct job_maker *maker, const struct expr *expr,
                               struct error *error) {
    struct expr *copy = expr_literal(maker->arena, expr->value, expr->at);
    if (expr->kind == EXPR_NAME && expr->slot < maker->target->symbols.all.count)
        return bindings_read(maker->bindings, expr->slot, &copy->value, error) ? copy : NULL;
    copy->kind = expr->kind;
    copy->slot = expr->kind == EXPR_CALL ? expr->slot : 0;
    EACH(operand, expr->operands) {
        struct expr *inner = specialize(maker, *operand, error);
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
        template_fill(maker->arena, template, maker->bindings, LANGUAGE_COUNT, error);
    if (!path || !files_data(maker->files, path, buffer, template->at, &file->offset, error))
        return false;
    /* Workers read the run's copy, if it has one yet: a search adds files to inputs/ as it goes. */
    const char *inputs = maker->folders.inputs;
    file->path = inputs ? path_join(maker->arena, inputs, path) : NULL;
    if (!file->path || !file_exists(file->path))
        file->path = path_join(maker->arena, maker->files->folder, path);
    return true;
}

static bool make_random(const struct job_maker *maker, const struct buffer_spec *spec,
                        struct buffer *buffer, struct error *error) {
    struct bindings *bindings = maker->bindings;
    struct buffer_init *init = &buffer->init;
    init->from = value_integer(0);
    init->to = value_integer(dtypes[buffer->type].is_real || buffer->type == TYPE_BOOL ? 1 : 100);
    if (!spec->to)
        return true;
    if (!bindings_element(bindings, spec->from, buffer->type, &init->from, error) ||
        !bindings_element(bindings, spec->to, buffer->type, &init->to, error))
        return false;
    return (value_order(init->from, init->to) <= 0 &&
            isfinite(value_real(init->to) - value_real(init->from))) ||
           error_at(error, spec->to->at, "'to' must be finite, and no less than 'from'");
}

static bool make_normal(struct bindings *bindings, const struct buffer_spec *spec,
                        struct buffer_init *init, struct error *error) {
    return bindings_number(bindings, spec->from, "a mean", &init->from, error) &&
           bindings_number(bindings, spec->to, "a standard deviation", &init->to, error) &&
           ((value_real(init->to) >= 0 &&
             isfinite(value_real(init->to) + value_real(init->from))) ||
            error_at(error, spec->to->at, "'mean' and 'sd' must be finite, and 'sd' 0 or more"));
}

static bool make_formula(const struct job_maker *maker, const struct buffer_spec *spec,
                         struct buffer *buffer, struct error *error) {
    if (spec->imaginary && !dtype_is_complex(buffer->type))
        return error_at(error, spec->imaginary->at, "'%s' is of %s, which has no imaginary part",
                        buffer->name, dtypes[buffer->type].name);
    if (!(buffer->init.formula = specialize(maker, spec->formula, error)) ||
        (spec->imaginary && !(buffer->init.imaginary = specialize(maker, spec->imaginary, error))))
        return false;
    /* The first and last elements are tried now, while an error can still point into the file. */
    uint64_t element[2];
    return formula_element(buffer, 0, element, error) &&
           formula_element(buffer, buffer->count - 1, element, error);
}

static bool make_init(const struct job_maker *maker, const struct buffer_spec *spec,
                      struct buffer *buffer, struct error *error) {
    buffer->init.kind = spec->init;
    if (init_is_drawn(spec->init))
        buffer->init.seed = hash_string(maker->target->experiment->measuring.seed, buffer->name);
    switch (spec->init) {
    case INIT_NORMAL: return make_normal(maker->bindings, spec, &buffer->init, error);
    case INIT_RANDOM: return make_random(maker, spec, buffer, error);
    case INIT_CONSTANT:
        return bindings_element(maker->bindings, spec->from, buffer->type, &buffer->init.from,
                                error);
    case INIT_FORMULA: return make_formula(maker, spec, buffer, error);
    case INIT_FILE: return make_data_file(maker, &spec->file, buffer, &buffer->init.file, error);
    default: return true;
    }
}

static bool make_placement(struct bindings *bindings, const struct buffer_spec *spec,
                           struct buffer *buffer, struct error *error) {
    if (!spec->stated_placement)
        return true;
    struct location at = spec->stated_placement->at;
    int choice;
    if (!bindings_choice(bindings, spec->placement, &choice, error))
        return false;
    buffer->placement = choice < PLACEMENT_COUNT ? (enum placement)choice : PLACEMENT_SHARED;
    buffer->placement_is_stated = true;
    return buffer->role == ROLE_IN || !placement_is_table(buffer->placement) ||
           error_at(error, at,
                    "%s memory is for buffers that are only read, and the role of '%s' is %s",
                    placement_names[buffer->placement], buffer->name, role_names[buffer->role]);
}

static bool make_pages(struct bindings *bindings, const struct buffer_spec *spec,
                       struct page_placement *pages, struct error *error) {
    struct value numa = {0};
    int policy = NUMA_AUTO, size = PAGES_AUTO;
    if ((spec->numa && !bindings_read(bindings, spec->numa, &numa, error)) ||
        (spec->pages && !bindings_choice(bindings, spec->pages, &size, error)) ||
        (numa.kind == VALUE_WORD && !bindings_choice(bindings, spec->numa, &policy, error)))
        return false;
    bool is_number = spec->numa && numa.kind != VALUE_WORD;
    *pages = (struct page_placement){is_number ? NUMA_NODE : (enum numa_policy)policy,
                                     .size = (enum page_size)size};
    return !is_number ||
           value_to_size(numa, 0, "a node", bindings->symbols->all.items[spec->numa].at,
                         &pages->node, error);
}

static bool make_tolerance(struct bindings *bindings, const struct expr *expr, double *tolerance,
                           struct error *error) {
    struct value value;
    if (!expr)
        return true;
    if (!bindings_number(bindings, expr, "a tolerance", &value, error))
        return false;
    *tolerance = value_real(value);
    return *tolerance >= 0 || error_at(error, expr->at, "a tolerance cannot be negative");
}

bool jobs_make_buffer(const struct job_maker *maker, const struct buffer_spec *spec,
                      struct buffer *buffer, struct error *error) {
    struct bindings *bindings = maker->bindings;
    *buffer = (struct buffer){spec->name,
                              .role = spec->role,
                              .symbol = spec->symbol,
                              .rtol = NAN,
                              .atol = NAN,
                              .outliers = spec->outliers,
                              .has_any_order = spec->has_any_order};
    if (!layout_type(maker->target, spec, bindings, &buffer->type, error) ||
        !layout_shape(maker->target, spec, bindings, buffer, error))
        return false;
    if (buffer->count > (size_t)INT64_MAX / 2 / dtypes[buffer->type].size)
        return error_at(error, spec->count ? spec->count->at : spec->at,
                        "the size of '%s' in bytes overflows", buffer->name);
    buffer->check = spec->expected.parts.count ? CHECK_EXPECTED
                    : spec->role == ROLE_OUT   ? CHECK_WRITTEN
                                               : CHECK_NONE;
    return make_placement(maker->bindings, spec, buffer, error) &&
           make_pages(bindings, spec, &buffer->pages, error) &&
           make_init(maker, spec, buffer, error) &&
           make_tolerance(bindings, spec->rtol, &buffer->rtol, error) &&
           make_tolerance(bindings, spec->atol, &buffer->atol, error) &&
           (buffer->check != CHECK_EXPECTED ||
            make_data_file(maker, &spec->expected, buffer, &buffer->expected, error));
}

/* An `expected` file belongs to the first input. */
void jobs_redraw(const struct job_maker *maker, struct buffer *buffers) {
    size_t count = maker->draw.kind == INPUT_FIRST ? 0 : maker->target->buffers.count;
    bool differs = false;
    for (size_t i = 0; i < count; i++)
        if (init_is_drawn(buffers[i].init.kind)) {
            buffers[i].init.seed = hash_number(buffers[i].init.seed, maker->draw.seed);
            differs = true;
        }
    for (size_t i = 0; differs && i < count; i++)
        if (buffers[i].check == CHECK_EXPECTED) {
            buffers[i].check = CHECK_NONE;
            buffers[i].expected = (struct data_file){0};
        }
}

/* Gives the `to` of a harder input, or 0 to leave the buffer as it is. Reals grow to 128, past
 * where expf overflows. Integers fill a byte, or go beyond it if they are wider. Integers may be
 * indices, so they grow only if the reference traps a read beyond an array. */
static double harder_size(const struct job_maker *maker, const struct buffer *buffer,
                          bool has_narrow_output) {
    const struct target *target = maker->target;
    const struct dtype_info *type = &dtypes[buffer->type];
    enum input_kind kind = maker->draw.kind;
    if (buffer->type == TYPE_BOOL ||
        (!target_has(target, SCOPE_REFERENCE) && !target_has(target, SCOPE_CHECK)))
        return 0;
    if (type->is_real)
        return kind == INPUT_HARDER || kind == INPUT_HARDER_REALS ? 32
               : kind == INPUT_SMALL_REALS && has_narrow_output   ? 0.25
                                                                  : 0;
    bool can_trap = target_has(target, SCOPE_REFERENCE) &&
                    backends[target->tasks[SCOPE_REFERENCE].backend]->kernels_are_host_code;
    EACH(step, target->tasks[SCOPE_REFERENCE].all)
        can_trap &= !step_has_program(*step) || languages[(*step)->language]->trap_flags[0];
    return kind != INPUT_HARDER || !can_trap ? 0 : buffer->type == TYPE_INT8 ? 128 : 255.5;
}

static bool overflows_early(const struct dtype_info *type) {
    return type->is_real && type->largest <= dtypes[TYPE_HALF].largest;
}

/* A buffer that a setup has filled is no longer random, and stays as the setup made it. */
void jobs_harden(const struct job_maker *maker, struct buffer *buffers) {
    const struct target *target = maker->target;
    bool has_narrow_output = false;
    for (size_t i = 0; i < target->buffers.count; i++)
        has_narrow_output |=
            role_is_checked(buffers[i].role) && overflows_early(&dtypes[buffers[i].type]);
    for (size_t i = 0; i < target->buffers.count; i++) {
        struct buffer_init *init = &buffers[i].init;
        double size = harder_size(maker, &buffers[i], has_narrow_output);
        if (size && target->buffers.items[i].has_default_init && init->kind == INIT_RANDOM)
            *init = (struct buffer_init){maker->draw.is_spiked ? INIT_SPIKED : INIT_HARDER,
                                         init->seed, .to = {VALUE_REAL, .real = size}};
    }
}
