#include "experiment/validate.h"

#include "experiment/keys_and_defaults.h"

struct validator {
    struct arena *arena;
    struct errors *errors;
};

static bool check_step_kind(const struct node *step, struct error *error) {
    static const char *const kinds[] = {"kernel", "call", "copy"};
    static const char *const of_copy[] = {"copy", "stream", "device", "name", "params"};
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        found += node_get(step, kinds[i]) != NULL;
    if (found > 1 || (node_get(step, "steps") && found && !node_get(step, "kernel")))
        return error_at(error, step->at, "a step is one of 'kernel', 'call', 'copy' and 'steps'");
    if (node_get(step, "for") && !node_get(step, "steps") && !step->is_incomplete)
        return error_at(error, step->at, "'for' needs 'steps' beside it");
    EACH(entry, step->entries)
        if (node_get(step, "copy") && strings_find(STRINGS(of_copy), entry->key->text) < 0)
            return error_at(error, entry->key->at, "'%s' has no meaning for a copy",
                            entry->key->text);
    return true;
}

static struct node *check_section(const struct validator *validator, const struct node *written,
                                  const struct field *table, const char *name, unsigned needed);

/* An invalid step is dropped. */
static const struct node *check_steps(const struct validator *validator,
                                      const struct node *written) {
    struct node *steps = node_new(validator->arena, NODE_LIST, written->at);
    EACH(item, written->items) {
        const struct node *step = check_section(validator, *item, step_fields, "a step", 0);
        if (errors_try(validator->errors, check_step_kind(step, validator->errors->error)) &&
            !step->is_incomplete)
            LIST_ADD(validator->arena, steps->items, step);
        else
            steps->is_incomplete = true;
    }
    return steps;
}

/* An incomplete variant does not make the whole experiment incomplete. */
static const struct node *check_variants(const struct validator *validator,
                                         const struct node *written) {
    struct node *variants = node_copy(validator->arena, written);
    EACH(entry, variants->entries)
        if (entry->value->kind != NODE_NULL)
            entry->value = check_section(validator, entry->value, experiment_fields, "a variant",
                                         FIELD_IN_VARIANT);
    return variants;
}

/* In a variant, a setup or a reference, `call: f` is short for `steps: [call: f]`. */
static bool write_out_call(struct arena *arena, struct node *section, bool is_top,
                           struct error *error) {
    const struct entry *call = node_entry(section, "call");
    const struct entry *memory = node_entry(section, "memory");
    const struct node *step = node_with(arena, NULL, call->key, call->value);
    if (memory) {
        step = node_with(arena, step, memory->key, memory->value);
        *section = *node_with(arena, section, memory->key, NULL);
    }
    bool is_alone = !node_get(section, "kernel") && !node_get(section, "steps");
    struct location at = call->key->at;
    *section = *node_with(arena, node_with(arena, section, call->key, NULL),
                          node_scalar(arena, "steps", at), node_as_list(arena, step));
    if (!is_top)
        return is_alone || error_at(error, at, "'call' cannot stand beside 'kernel' or 'steps'");
    error_at(error, at, "'call' cannot be set at the top level");
    return error_hint(error, "move it to a variant, or write steps: [call: %s]",
                      node_get_text(step, "call"));
}

/* These maps are read only after merging, which would hide a misspelt `key: ~`. */
static void check_merging_map(struct arena *arena, const char *key, const struct node *map,
                              struct errors *errors) {
    if (string_equal(key, "launch"))
        fields_check_entries(arena, map, launch_fields, "a launch", errors);
    if (string_equal(key, "work"))
        fields_check_entries(arena, map, work_fields, "work", errors);
    if (string_equal(key, "buffers"))
        EACH(buffer, map->entries)
            fields_check_entries(arena, buffer->value, buffer_fields, "a buffer", errors);
}

static struct node *check_section(const struct validator *validator, const struct node *written,
                                  const struct field *table, const char *name, unsigned needed) {
    struct arena *arena = validator->arena;
    struct errors *errors = validator->errors;
    struct node *section =
        node_copy(arena, fields_sift(arena, written, table, name, needed, errors));
    EACH(entry, section->entries) {
        const char *key = entry->key->text;
        if (entry->value->kind == NODE_NULL)
            continue;
        if (string_equal(key, "setup") || string_equal(key, "reference") ||
            string_equal(key, "check"))
            entry->value = check_section(validator, entry->value, table, key, FIELD_IN_HELPER);
        else if (string_equal(key, "steps"))
            entry->value = check_steps(validator, entry->value);
        else if (string_equal(key, "variants"))
            entry->value = check_variants(validator, entry->value);
        else
            check_merging_map(arena, key, entry->value, errors);
        section->is_incomplete |= entry->value->is_incomplete;
    }
    if (node_get(section, "memory") && !node_get(section, "call") && !section->is_incomplete)
        errors_try(errors, error_at(errors->error, node_entry(section, "memory")->key->at,
                                    "'memory' needs 'call' beside it"));
    if (table == experiment_fields && node_get(section, "call") &&
        !errors_try(errors, write_out_call(arena, section, !needed, errors->error)))
        section->is_incomplete = true;
    return section;
}

const struct node *experiment_validate(struct arena *arena, const struct node *root,
                                       struct errors *errors) {
    struct node *own = node_copy(arena, root);
    own->entries.count = 0;
    EACH(entry, root->entries)
        if (!string_starts(entry->key->text, "x-"))
            LIST_ADD(arena, own->entries, *entry);
    return check_section(&(struct validator){arena, errors}, own, experiment_fields,
                         "an experiment", 0);
}
