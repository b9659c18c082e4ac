#include "plan/describe.h"

#include <math.h>

#include "backend/api/backend.h"

static bool add_to_hash(struct family *family, size_t slot, uint64_t *hash, struct error *error) {
    struct value value;
    if (!point_read(&family->point, slot, &value, error))
        return false;
    *hash += value_hash(hash_string(0, family->symbols.all.items[slot].name), value);
    return true;
}

static bool hash_problem(struct family *family, struct arena *arena, uint64_t *hash,
                         struct error *error) {
    const struct step *reference = &family->tasks[SCOPE_REFERENCE].root;
    const struct template *parts[] = {&reference->source, &reference->kernel};
    bool is_stated = node_get(family->variant->section, "problem");
    /* References with steps are the same if they are written in the same place. */
    const struct node *steps = is_stated ? NULL : node_get(reference->own, "steps");
    *hash = steps ? hash_number(steps->at.line, steps->at.column) : 0;
    for (size_t i = 0; i < COUNT_OF(parts) && !is_stated; i++) {
        const char *text = template_fill(arena, parts[i], &family->point, BACKEND_COUNT, error);
        if (!text)
            return false;
        *hash = hash_string(*hash, text);
    }
    for (size_t i = 0; i < reference->arguments.count && !is_stated; i++)
        *hash = hash_string(*hash, reference->arguments.items[i].text);
    for (size_t slot = 0; slot < family->symbols.all.count; slot++)
        if (family->problem[slot] && family->applies[slot] &&
            !add_to_hash(family, slot, hash, error))
            return false;
    return true;
}

/* Everything about the case, its geometry above all, except the names that scale its work. */
static bool hash_series(struct family *family, uint64_t *hash, struct error *error) {
    *hash = 0;
    for (size_t slot = 0; slot < family->symbols.all.count; slot++) {
        const struct symbol *symbol = &family->symbols.all.items[slot];
        bool is_counted = symbol->kind == SYMBOL_BUILT_IN || symbol->kind == SYMBOL_GIVEN ||
                          (symbol->axis != NO_AXIS && !family->declared[slot]);
        if (family->applies[slot] && is_counted && !add_to_hash(family, slot, hash, error))
            return false;
    }
    return true;
}

static bool read_work(struct family *family, double *work, struct error *error) {
    for (enum work kind = 0; kind < WORK_COUNT; kind++) {
        struct value value = {0};
        work[kind] = NAN;
        if (!family->work[kind])
            continue;
        if (!point_evaluate(&family->point, family->work[kind], &value, error))
            return false;
        if (value.kind == VALUE_WORD || value_real(value) < 0)
            return error_at(error, family->work[kind]->at, "work must be a number of 0 or more");
        work[kind] = value_real(value);
    }
    return true;
}

static bool has_doubles(struct family *family) {
    EACH(buffer, family->buffers) {
        struct value name;
        struct error unused; /* making the jobs reports it */
        enum element_type type;
        if (buffer->scope == SCOPE_CASE &&
            point_evaluate(&family->point, buffer->type, &name, &unused) &&
            name.kind == VALUE_WORD && element_type_named(name.word, &type) && type == TYPE_DOUBLE)
            return true;
    }
    return false;
}

static double read_product(struct family *family, size_t slot, size_t count) {
    double product = 1;
    for (size_t i = 0; i < count; i++) {
        struct value value = {0};
        struct error unused; /* making the jobs reports it */
        point_read(&family->point, slot + i, &value, &unused);
        product *= value_real(value);
    }
    return product;
}

static double count_threads(struct family *family) {
    const struct launch_recipe *launch = &family->tasks[SCOPE_CASE].root.launch;
    if (!backends[family_backend(family)].has_blocks)
        return read_product(family, launch->threads, 1);
    if (family->tasks[SCOPE_CASE].root.is_group)
        return NAN; /* each step has a geometry of its own */
    return read_product(family, launch->items, 3) *
           (launch->items == launch->grid ? read_product(family, launch->block, 3) : 1);
}

/* Up to a cache's worth of the bytes may still be on their way to memory when the timer stops. */
static double least_time_us(struct family *family, const struct device_info *device, double bytes) {
    struct value cache = {0};
    struct error unused;
    point_read(&family->point, family->cache, &cache, &unused);
    if (!device || !device->peak_gb_per_s ||
        value_equal(cache, value_word(cache_names[CACHE_WARM])))
        return NAN;
    double uncached = bytes - (double)device->limits[LIMIT_CACHE_BYTES];
    return uncached > 0 ? uncached / device->peak_gb_per_s / 1e3 : NAN;
}

/* A case is named as if its -0.0 were 0, unless its axis may hold both. */
static bool may_hold_zero(struct family *family, size_t slot) {
    const struct symbols *symbols = &family->symbols;
    if (symbols->all.items[slot].axis == NO_AXIS)
        return false;
    const struct axis *axis = &symbols->axes.items[symbols->all.items[slot].axis];
    EACH(choice, axis->choices) {
        struct value value = {0};
        struct error unused; /* opening the axis reports it */
        point_evaluate(&family->point, choice->values[slot - axis->members.items[0]], &value,
                       &unused);
        if (choice->to || (value_real(value) == 0 && !value.is_negative_zero))
            return true;
    }
    return false;
}

bool summary_id(const struct plan *plan, struct branch *branch, uint64_t *id, struct error *error) {
    struct family *family = &branch->family;
    bool has_point = branch_has_points(branch);
    uint64_t hash = has_point ? 0 : hash_string(family_backend(family), family->variant->name);
    for (size_t i = 0; has_point && i < family->identity.count; i++) {
        const struct symbol *symbol = &family->symbols.all.items[family->identity.items[i]];
        struct value value;
        if (!point_read(&family->point, family->identity.items[i], &value, error))
            return false;
        value.is_negative_zero =
            value.is_negative_zero && may_hold_zero(family, family->identity.items[i]);
        /* A sum, so that the order in the file does not matter. */
        if (!value_equal(value, symbol->usual))
            hash += value_hash(hash_string(0, symbol->name), value);
    }
    *id = row_id(hash >> (64 - 4 * CASE_ID_DIGITS), plan->lineup);
    return true;
}

bool summary_make(const struct plan *plan, struct branch *branch, struct arena *arena,
                  struct case_summary *summary, struct error *error) {
    struct family *family = &branch->family;
    *summary = (struct case_summary){
        .settings = arena_new(arena, plan->settings.count, sizeof *summary->settings),
        .work = {NAN, NAN, NAN},
        .threads = NAN,
        .least_us = NAN,
    };
    bool ok = summary_id(plan, branch, &summary->id, error);
    for (size_t i = 0; ok && i < plan->settings.count; i++)
        ok = setting_read(plan, branch, i, &summary->settings[i], error);
    if (ok && branch_has_points(branch)) {
        ok = hash_problem(family, arena, &summary->problem, error) &&
             hash_series(family, &summary->series, error) &&
             read_work(family, summary->work, error);
        summary->has_doubles = has_doubles(family);
        summary->threads = count_threads(family);
        summary->least_us =
            least_time_us(family, plan->devices[family_backend(family)], summary->work[WORK_BYTES]);
    }
    summary->series += plan->lineup;
    return ok;
}
