#include "plan/describe.h"

#include <math.h>

#include "backend/api/backend.h"

static bool add_to_hash(struct target *target, size_t slot, uint64_t *hash, struct error *error) {
    struct value value;
    if (!bindings_read(&target->bindings, slot, &value, error))
        return false;
    *hash += value_hash(hash_string(0, target->symbols.all.items[slot].name), value);
    return true;
}

static bool hash_problem(struct target *target, struct arena *arena, uint64_t *hash,
                         struct error *error) {
    const struct step *reference = &target->tasks[SCOPE_REFERENCE].root;
    const struct template *parts[] = {&reference->source, &reference->kernel};
    bool is_stated = node_get(target->variant->section, "problem");
    /* References with steps are the same if they are written in the same place. */
    const struct node *steps = is_stated ? NULL : node_get(reference->own, "steps");
    *hash = steps ? hash_number(steps->at.line, steps->at.column) : 0;
    for (size_t i = 0; i < COUNT_OF(parts) && !is_stated; i++) {
        const char *text = template_fill(arena, parts[i], &target->bindings, BACKEND_COUNT, error);
        if (!text)
            return false;
        *hash = hash_string(*hash, text);
    }
    for (size_t i = 0; i < reference->arguments.count && !is_stated; i++)
        *hash = hash_string(*hash, reference->arguments.items[i].text);
    for (size_t slot = 0; slot < target->symbols.all.count; slot++)
        if (target->problem[slot] && target->applies[slot] &&
            !add_to_hash(target, slot, hash, error))
            return false;
    return true;
}

/* Everything about the case, its geometry above all, except the names that scale its work. */
static bool hash_series(struct target *target, uint64_t *hash, struct error *error) {
    *hash = 0;
    for (size_t slot = 0; slot < target->symbols.all.count; slot++) {
        const struct symbol *symbol = &target->symbols.all.items[slot];
        bool is_counted = symbol->kind == SYMBOL_BUILT_IN || symbol->kind == SYMBOL_GIVEN ||
                          (symbol->axis != NO_AXIS && !target->declared[slot]);
        if (target->applies[slot] && is_counted && !add_to_hash(target, slot, hash, error))
            return false;
    }
    return true;
}

static bool read_work(struct target *target, double *work, struct error *error) {
    for (enum work kind = 0; kind < WORK_COUNT; kind++) {
        struct value value = {0};
        work[kind] = NAN;
        if (!target->work[kind])
            continue;
        if (!bindings_evaluate(&target->bindings, target->work[kind], &value, error))
            return false;
        if (value.kind == VALUE_WORD || value_real(value) < 0)
            return error_at(error, target->work[kind]->at, "work must be a number of 0 or more");
        work[kind] = value_real(value);
    }
    return true;
}

static bool has_doubles(struct target *target) {
    EACH(buffer, target->buffers) {
        struct value name;
        struct error unused; /* making the jobs reports it */
        enum dtype type;
        if (buffer->scope == SCOPE_CASE &&
            bindings_evaluate(&target->bindings, buffer->type, &name, &unused) &&
            name.kind == VALUE_WORD && dtype_named(name.word, &type) && type == TYPE_DOUBLE)
            return true;
    }
    return false;
}

static double read_product(struct target *target, size_t slot, size_t count) {
    double product = 1;
    for (size_t i = 0; i < count; i++) {
        struct value value = {0};
        struct error unused; /* making the jobs reports it */
        bindings_read(&target->bindings, slot + i, &value, &unused);
        product *= value_real(value);
    }
    return product;
}

static double count_threads(struct target *target) {
    const struct launch_spec *launch = &target->tasks[SCOPE_CASE].root.launch;
    if (!backends[target_backend(target)].has_blocks)
        return read_product(target, launch->threads, 1);
    if (target->tasks[SCOPE_CASE].root.is_group)
        return NAN; /* each step has a geometry of its own */
    return read_product(target, launch->items, 3) *
           (launch->items == launch->grid ? read_product(target, launch->block, 3) : 1);
}

/* Up to a cache's worth of the bytes may still be on their way to memory when the timer stops. */
static double least_time_us(struct target *target, const struct device_info *device, double bytes) {
    struct value cache = {0};
    struct error unused;
    bindings_read(&target->bindings, target->cache, &cache, &unused);
    if (!device || !device->peak_gb_per_s ||
        value_equal(cache, value_word(cache_names[CACHE_WARM])))
        return NAN;
    double uncached = bytes - (double)device->limits[LIMIT_CACHE_BYTES];
    return uncached > 0 ? uncached / device->peak_gb_per_s / 1e3 : NAN;
}

/* A case is named as if its -0.0 were 0, unless its axis may hold both. */
static bool may_hold_zero(struct target *target, size_t slot) {
    const struct symbols *symbols = &target->symbols;
    if (symbols->all.items[slot].axis == NO_AXIS)
        return false;
    const struct axis *axis = &symbols->axes.items[symbols->all.items[slot].axis];
    EACH(choice, axis->choices) {
        struct value value = {0};
        struct error unused; /* opening the axis reports it */
        bindings_evaluate(&target->bindings, choice->values[slot - axis->members.items[0]], &value,
                          &unused);
        if (choice->to || (value_real(value) == 0 && !value.is_negative_zero))
            return true;
    }
    return false;
}

bool summary_id(const struct plan *plan, struct branch *branch, uint64_t *id, struct error *error) {
    struct target *target = &branch->target;
    bool has_bindings = branch_has_bindings(branch);
    uint64_t hash = has_bindings ? 0 : hash_string(target_backend(target), target->variant->name);
    for (size_t i = 0; has_bindings && i < target->identity.count; i++) {
        const struct symbol *symbol = &target->symbols.all.items[target->identity.items[i]];
        struct value value;
        if (!bindings_read(&target->bindings, target->identity.items[i], &value, error))
            return false;
        value.is_negative_zero =
            value.is_negative_zero && may_hold_zero(target, target->identity.items[i]);
        /* A sum, so that the order in the file does not matter. */
        if (!value_equal(value, symbol->usual))
            hash += value_hash(hash_string(0, symbol->name), value);
    }
    *id = row_id(hash >> (64 - 4 * CASE_ID_DIGITS), plan->device_set);
    return true;
}

bool summary_make(const struct plan *plan, struct branch *branch, struct arena *arena,
                  struct case_summary *summary, struct error *error) {
    struct target *target = &branch->target;
    *summary = (struct case_summary){
        .parameters = arena_new(arena, plan->parameters.count, sizeof *summary->parameters),
        .work = {NAN, NAN, NAN},
        .threads = NAN,
        .least_us = NAN,
    };
    bool ok = summary_id(plan, branch, &summary->id, error);
    for (size_t i = 0; ok && i < plan->parameters.count; i++)
        ok = parameter_read(plan, branch, i, &summary->parameters[i], error);
    if (ok && branch_has_bindings(branch)) {
        ok = hash_problem(target, arena, &summary->problem, error) &&
             hash_series(target, &summary->series, error) &&
             read_work(target, summary->work, error);
        summary->has_doubles = has_doubles(target);
        summary->threads = count_threads(target);
        summary->least_us =
            least_time_us(target, plan->devices[target_backend(target)], summary->work[WORK_BYTES]);
    }
    summary->series += plan->device_set;
    return ok;
}
