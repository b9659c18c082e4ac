#include "experiment/reference_variant.h"

#include "experiment/inherit.h"

/* The variant's section, with the reference's code in place of its own. */
static const struct node *section_of(struct experiment *experiment, const struct variant *variant) {
    static const char *const inherited[] = {"source", "kernel", "args", "libs", "arrays"};
    static const char *const dropped[] = {"flags", "compiler", "launch",     "steps",  "backend",
                                          "graph", "timer",    "also_check", "devices"};
    struct arena *arena = &experiment->arena;
    const struct node *section = variant->section, *reference = node_get(section, "reference");
    const struct node *parent =
        node_get(experiment->root, "reference") ? experiment->root : section;
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        section = node_with(arena, section, node_scalar(arena, dropped[i], reference->at), NULL);
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        const struct node *key = node_scalar(arena, inherited[i], reference->at),
                          *value = node_get(parent, key->text);
        if (!value && string_equal(key->text, "args"))
            value = node_get(section, key->text);
        section = node_with(arena, section, key, node_get(reference, key->text) ? NULL : value);
    }
    if (!node_get(reference, "launch") && !node_get(reference, "steps"))
        section = node_with(arena, section, node_scalar(arena, "backend", reference->at),
                            node_scalar(arena, "cpu", reference->at));
    return section_merge(arena, section, reference);
}

static bool may_have_own_problem(const struct variant *variant) {
    return node_get(variant->own, "reference") || node_get(variant->own, "buffers") ||
           node_get(variant->own, "params");
}

bool reference_variants_add(struct experiment *experiment, struct error *error) {
    const struct node *baseline = node_get(experiment->root, "baseline");
    if (!baseline || !experiment_has_code(experiment) ||
        !string_equal(baseline->text, REFERENCE_VARIANT) ||
        node_entry(node_get(experiment->root, "variants"), REFERENCE_VARIANT))
        return true;
    struct arena *arena = &experiment->arena;
    variant_list all = {0};
    bool has_shared = false;
    EACH(own, experiment->variants) {
        if (!node_get(own->section, "reference") || (has_shared && !may_have_own_problem(own)))
            continue;
        has_shared |= !may_have_own_problem(own);
        struct variant variant = *own;
        variant.section = section_of(experiment, own);
        variant.name =
            all.count ? arena_format(arena, REFERENCE_VARIANT "_%s", own->name) : REFERENCE_VARIANT;
        variant.is_reference = true;
        LIST_ADD(arena, all, variant);
    }
    if (!all.count)
        return error_at(error, baseline->at, "the experiment has no reference to be its baseline");
    LIST_ADD_ALL(arena, all, experiment->variants);
    experiment->variants = all;
    return true;
}

bool reference_variant_is(const struct experiment *experiment, struct value name) {
    return LIST_ANY(variant, experiment->variants,
                    variant->is_reference && value_equal(name, value_word(variant->name)));
}
