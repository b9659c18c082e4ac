#include "experiment/calls.h"

#include "base/text.h"

static const struct node *with_call_as_step(struct arena *arena, const struct node *section,
                                            struct error *error) {
    const struct entry *call = node_entry(section, "call");
    if (!node_get(section, "call"))
        return section;
    if (node_get(section, "kernel") || node_get(section, "steps")) {
        error_at(error, call->key->at, "'call' cannot stand beside 'kernel' or 'steps'");
        return NULL;
    }
    const struct node *step = node_with(arena, NULL, call->key, call->value);
    return node_with(arena, node_with(arena, section, call->key, NULL),
                     node_scalar(arena, "steps", call->key->at), node_as_list(arena, step));
}

static const struct node *expand_section(struct arena *arena, const struct node *section,
                                         struct error *error) {
    static const char *const helpers[] = {"setup", "reference"};
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        const struct entry *entry = node_entry(section, helpers[i]);
        if (!entry)
            continue;
        const struct node *helper = with_call_as_step(arena, entry->value, error);
        if (!helper)
            return NULL;
        section = node_with(arena, section, entry->key, helper);
    }
    return with_call_as_step(arena, section, error);
}

const struct node *calls_expand(struct arena *arena, const struct node *root, struct error *error) {
    if (node_get(root, "call")) {
        error_at(error, node_entry(root, "call")->key->at, "'call' cannot be set at the top level");
        error_hint(error, "move it to a variant, or write steps: [call: %s]",
                   node_get_text(root, "call"));
        return NULL;
    }
    const struct entry *variants = node_entry(root, "variants");
    if (variants)
        EACH(entry, variants->value->entries) {
            const struct node *variant = expand_section(arena, entry->value, error);
            if (!variant)
                return NULL;
            root = node_with(arena, root, variants->key,
                             node_with(arena, node_get(root, "variants"), entry->key, variant));
        }
    return expand_section(arena, root, error);
}
