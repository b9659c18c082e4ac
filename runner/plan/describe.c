#include "plan/describe.h"

#include <math.h>

#include "backend/registry.h"
#include "plan/target/layout.h"
#include "plan/target/names.h"

static bool is_always(const struct symbol *symbol, const struct symbols *symbols,
                      struct value value) {
    if (symbol->expr) {
        const struct expr *expr = symbol->expr;
        expr =
            expr->kind == EXPR_CALL && expr->operands.count == 1 ? expr->operands.items[0] : expr;
        return expr->kind == EXPR_LITERAL && value_equal(expr->value, value);
    }
    EACH(item, symbols->axes.items[symbol->axis].items) {
        const struct expr *expr = item->values[symbol->member];
        if ((item->to && !symbol->member) || expr->kind != EXPR_LITERAL ||
            !value_equal(expr->value, value))
            return false;
    }
    return true;
}

static bool is_only_words(const struct symbol *symbol, const struct symbols *symbols) {
    if (symbol->expr)
        return symbol->expr->value.kind == VALUE_WORD;
    if (symbol->axis == NO_AXIS)
        return false;
    EACH(item, symbols->axes.items[symbol->axis].items)
        if (item->values[symbol->member]->value.kind != VALUE_WORD)
            return false;
    return true;
}

static bool has_shapes(const struct plan *plan) {
    static const char *const names[] = {"block_y", "block_z",        "grid_y",
                                        "grid_z",  "launch.items_y", "launch.items_z"};
    EACH(target, plan->targets)
        for (size_t i = 0; i < COUNT_OF(names) && (*target)->is_selected; i++) {
            const struct symbols *symbols = &(*target)->symbols;
            const struct symbol *symbol = symbols_find(symbols, SCOPE_CASE, names[i]);
            bool is_derived = string_starts(names[i], "grid") &&
                              symbols_find(symbols, SCOPE_CASE, "launch.items_x");
            if (symbol && !is_derived && !is_always(symbol, symbols, value_integer(1)))
                return true;
        }
    return false;
}

/* Targets mostly share one list of words, which may be long. */
static void add_words(struct arena *arena, string_list *words, string_list more) {
    if (!words->count)
        *words = (string_list){more.items, more.count, .capacity = 0};
    if (words->items != more.items)
        EACH(word, more)
            strings_add_once(arena, words, *word);
}

/* `axis_from` names the symbol whose axis the parameter shares: itself, or none if NULL. */
static void add_parameter(struct plan *plan, const char *name, const char *axis_from,
                          bool is_shown) {
    struct parameter_column parameter = {name, .is_hidden = !is_shown, .is_word = true};
    EACH(each, plan->targets) {
        const struct target *target = *each;
        const struct symbol *symbol = symbols_find(&target->symbols, SCOPE_CASE, name);
        const struct symbol *source = symbols_find(&target->symbols, SCOPE_CASE, axis_from);
        parameter.is_word &= !symbol || is_only_words(symbol, &target->symbols);
        parameter.is_define |= symbol && symbol->kind == SYMBOL_DEFINE;
        if (symbol)
            add_words(&plan->arena, &parameter.words, symbol->words);
        if (!source || source->kind == SYMBOL_ABSENT || !target->is_selected)
            continue;
        if (source->axis != NO_AXIS && !is_always(source, &target->symbols, source->usual))
            parameter.axis =
                source == symbol ? target->symbols.axes.items[source->axis].name : name;
        /* A column stays hidden if it only repeats a parameter, or never leaves its default. */
        bool is_plain = source->axis != NO_AXIS || source->expr->kind != EXPR_NAME;
        parameter.is_hidden &= !is_plain || is_always(source, &target->symbols, source->usual);
    }
    LIST_ADD(&plan->arena, plan->parameters, parameter);
}

static bool places_buffer(const char *name) {
    return string_ends(name, "_placement") || string_ends(name, "_numa") ||
           string_ends(name, "_pages");
}

static void add_user_parameters(struct plan *plan, bool placements) {
    struct hash_index added = {0};
    EACH(target, plan->targets)
        EACH(symbol, (*target)->symbols.all) {
            bool is_users = symbol_is_param_or_define(symbol);
            size_t next = plan->parameters.count;
            if (symbol->scope == SCOPE_CASE &&
                (placements ? !is_users && places_buffer(symbol->name) : is_users) &&
                !name_is_reserved(symbol->name) &&
                hash_index_add(&added, hash_string(0, symbol->name), next) == next)
                add_parameter(plan, symbol->name, symbol->name, is_users);
        }
    hash_index_release(&added);
}

/* A cluster has a column for each dimension, unless all clusters lie along x. */
static void add_cluster(struct plan *plan, const char *name) {
    const char *dimensions[SHAPE_DIMENSIONS];
    bool is_shaped = false;
    for (size_t i = 0; i < SHAPE_DIMENSIONS; i++) {
        dimensions[i] = arena_format(&plan->arena, "%s_%c", name, "xyz"[i]);
        EACH(target, plan->targets) {
            const struct symbols *symbols = &(*target)->symbols;
            const struct symbol *symbol = symbols_find(symbols, SCOPE_CASE, dimensions[i]);
            is_shaped |= i && symbol && !is_always(symbol, symbols, value_integer(1));
        }
    }
    for (size_t i = 0; is_shaped && i < SHAPE_DIMENSIONS; i++)
        add_parameter(plan, dimensions[i], dimensions[i], false);
    add_parameter(plan, name, is_shaped ? NULL : dimensions[0], false);
}

static void add_launch_options(struct plan *plan) {
    for (enum launch_option option = 0; option < OPTION_COUNT; option++) {
        const char *name = name_index_option(&plan->name_index, option);
        if (!name_index_find(&plan->name_index, launch_options[option]).is_set)
            continue;
        if (option == OPTION_CLUSTER)
            add_cluster(plan, name);
        else
            add_parameter(plan, name, name, false);
    }
}

static void find_parameter_slots(struct target *target, parameter_columns parameters) {
    EACH(parameter, parameters) {
        const struct symbol *symbol = symbols_find(&target->symbols, SCOPE_CASE, parameter->name);
        LIST_ADD(target->symbols.arena, target->parameter_slots,
                 symbol && (target->applies[symbol->slot] ||
                            symbol_label(&target->symbols, symbol->slot))
                     ? (int)symbol->slot
                     : -1);
    }
}

void parameters_collect(struct plan *plan) {
    static const char *const firsts[] = {"variant", "backend", "device"};
    static const char *const dimensions[] = {"block_x", "block_y", "block_z",
                                             "grid_x",  "grid_y",  "grid_z"};
    static const char *const modes[] = {"threads", "compiler", "compile_cache", "timer"};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        add_parameter(plan, firsts[i], NULL, true);
        plan->parameters.items[i].axis = firsts[i];
    }
    add_user_parameters(plan, false);
    add_user_parameters(plan, true);
    bool shaped = has_shapes(plan);
    for (size_t i = 0; i < COUNT_OF(dimensions); i++)
        add_parameter(plan, dimensions[i], shaped ? dimensions[i] : NULL, false);
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        add_parameter(plan, modes[i], modes[i], false);
    add_launch_options(plan);
    add_parameter(plan, "block", shaped ? NULL : "block_x", true);
    add_parameter(plan, "grid", shaped ? NULL : "grid_x", true);
    add_parameter(plan, "cache", "cache", true);
    EACH(target, plan->targets)
        find_parameter_slots(*target, plan->parameters);
}

static bool add_to_hash(struct bound_case *bound, size_t slot, uint64_t *hash,
                        struct error *error) {
    struct value value;
    if (!bindings_read(&bound->bindings, slot, &value, error))
        return false;
    *hash += value_hash(hash_string(0, bound->target->symbols.all.items[slot].name), value);
    return true;
}

static bool hash_problem(struct bound_case *bound, struct arena *arena, uint64_t *hash,
                         struct error *error) {
    const struct target *target = bound->target;
    const struct step *reference = &target->tasks[SCOPE_REFERENCE].root;
    const struct template *parts[] = {&reference->source, &reference->kernel};
    bool is_stated = node_get(target->variant->section, "problem");
    /* References with steps are the same if they are written in the same place. */
    const struct node *steps = is_stated ? NULL : node_get(reference->own, "steps");
    *hash = steps ? hash_number(steps->at.line, steps->at.column) : 0;
    for (size_t i = 0; i < COUNT_OF(parts) && !is_stated; i++) {
        const char *text = template_fill(arena, parts[i], &bound->bindings, LANGUAGE_COUNT, error);
        if (!text)
            return false;
        *hash = hash_string(*hash, text);
    }
    for (size_t i = 0; i < reference->arguments.count && !is_stated; i++)
        *hash = hash_string(*hash, reference->arguments.items[i].text);
    EACH(symbol, target->symbols.all) {
        bool has_value =
            target->applies[symbol->slot] || (is_stated && symbol->kind == SYMBOL_BUFFER_COUNT);
        if (target->problem[symbol->slot] && has_value &&
            !add_to_hash(bound, symbol->slot, hash, error))
            return false;
    }
    return true;
}

/* A series is everything about the case but the names that scale its declared work. */
static bool hash_series(struct bound_case *bound, uint64_t *hash, struct error *error) {
    const struct target *target = bound->target;
    *hash = 0;
    EACH(symbol, target->symbols.all) {
        bool is_counted = symbol->kind == SYMBOL_BUILT_IN || symbol->kind == SYMBOL_GIVEN ||
                          (symbol->axis != NO_AXIS && !target->declared[symbol->slot]);
        if (target->applies[symbol->slot] && is_counted &&
            !add_to_hash(bound, symbol->slot, hash, error))
            return false;
    }
    return true;
}

static bool read_work(struct bound_case *bound, double *work, struct error *error) {
    const struct target *target = bound->target;
    for (enum work kind = 0; kind < WORK_COUNT; kind++) {
        struct value value = {0};
        work[kind] = NAN;
        if (!target->work[kind])
            continue;
        if (!bindings_evaluate(&bound->bindings, target->work[kind], &value, error))
            return false;
        if (value.kind == VALUE_WORD || value_real(value) < 0)
            return error_at(error, target->work[kind]->at, "work must be a number of 0 or more");
        work[kind] = value_real(value);
    }
    return true;
}

/* Tensor cores multiply the type of the first input. Other arithmetic is in doubles if any buffer
 * has them. */
static struct arithmetic arithmetic_of(struct bound_case *bound) {
    struct arithmetic arithmetic = {TYPE_FLOAT, bound->target->uses_tensor_cores};
    EACH(buffer, bound->target->buffers) {
        struct error unused; /* the error is reported when the jobs are made */
        enum dtype type;
        if (buffer->scope == SCOPE_CASE &&
            layout_type(bound->target, buffer, &bound->bindings, &type, &unused) &&
            (arithmetic.is_tensor ? buffer->role == ROLE_IN || buffer->role == ROLE_INOUT
                                  : type == TYPE_DOUBLE))
            return (struct arithmetic){type, arithmetic.is_tensor};
    }
    return arithmetic;
}

static double read_product(struct bound_case *bound, size_t slot, size_t count) {
    double product = 1;
    for (size_t i = 0; i < count; i++) {
        struct value value = {0};
        struct error unused; /* the error is reported when the jobs are made */
        bindings_read(&bound->bindings, slot + i, &value, &unused);
        product *= value_real(value);
    }
    return product;
}

static double count_threads(struct bound_case *bound) {
    const struct target *target = bound->target;
    const struct launch_spec *launch = &target->tasks[SCOPE_CASE].root.launch;
    if (!backends[target_backend(target)]->has_grids)
        return read_product(bound, launch->threads, 1);
    if (target->tasks[SCOPE_CASE].root.is_group)
        return NAN; /* each step has a geometry of its own */
    return read_product(bound, launch->items, SHAPE_DIMENSIONS) *
           (launch_has_items(launch) ? 1 : read_product(bound, launch->block, SHAPE_DIMENSIONS));
}

/* Up to a cache's worth of the bytes may still be on their way to memory when the timer stops. */
static double least_time_us(struct bound_case *bound, double bytes) {
    const struct device_info *device = bound->device;
    struct value cache = {0};
    struct error unused;
    bindings_read(&bound->bindings, bound->target->cache, &cache, &unused);
    if (!device || !device->peak_gb_per_s ||
        value_equal(cache, value_word(cache_names[CACHE_WARM])))
        return NAN;
    double uncached = bytes - (double)device->last_level_bytes;
    return uncached > 0 ? uncached / device->peak_gb_per_s / 1e3 : NAN;
}

bool summary_make(struct bound_case *bound, struct arena *arena, struct case_summary *summary,
                  struct error *error) {
    size_t count = bound->target->parameter_slots.count;
    *summary = (struct case_summary){
        .parameters = arena_new(arena, count, sizeof *summary->parameters),
        .work = {NAN, NAN, NAN},
        .threads = NAN,
        .least_us = NAN,
    };
    bool ok = bound_case_id(bound, &summary->id, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = bound_case_parameter(bound, i, &summary->parameters[i], error);
    if (ok && bound->has_values) {
        ok = hash_problem(bound, arena, &summary->problem, error) &&
             hash_series(bound, &summary->series, error) && read_work(bound, summary->work, error);
        summary->arithmetic = arithmetic_of(bound);
        summary->threads = count_threads(bound);
        summary->is_split = bound_case_device_count(bound) > 1 || bound->target->uses_host_cores;
        summary->least_us =
            summary->is_split ? NAN : least_time_us(bound, summary->work[WORK_BYTES]);
    }
    summary->series += bound->device_set.position;
    return ok;
}
