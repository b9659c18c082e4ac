/* Another compiler gives other code, whose times must not be mixed with those that a run has. */
#include "supervisor/signals.h"
#include "supervisor/stages.h"

static const json_t *compilers_of(const struct provenance *provenance) {
    return json_object_get(provenance->root, "compilers");
}

bool compilers_store(struct supervisor *supervisor, struct error *error) {
    size_t known = supervisor->stored_compilers;
    supervisor->stored_compilers = json_array_size(compilers_of(supervisor->provenance));
    return supervisor->stored_compilers == known ||
           provenance_write(supervisor->provenance, supervisor->folder, error);
}

/* The backend's compilers, by the names that they give themselves. */
static string_list names_in(const struct provenance *provenance, const char *backend,
                            struct arena *arena) {
    string_list names = {0};
    size_t index;
    const json_t *each;
    json_array_foreach(compilers_of(provenance), index, each)
        if (string_equal(json_get_text(each, "backend"), backend) &&
            json_get_text(each, "compiler"))
            strings_add_once(arena, &names, json_get_text(each, "compiler"));
    return names;
}

/* Compiles it as the run would, but notes its compilers in `here`. */
static bool compile_again(struct supervisor *supervisor, size_t row, struct provenance *here,
                          struct error *error) {
    struct batch batch = {.restart = 1, .rows = {&row, 1, 1}};
    const struct planned_case *planned = &supervisor->plan->cases.items[row];
    struct provenance *stored = supervisor->provenance;
    if (!batch_enter_scratch(supervisor, &batch, error))
        return false;
    device_lock_take(supervisor, &batch,
                     supervisor->batch_devices.devices[target_backend(planned->target)], true);
    supervisor->provenance = here;
    bool ok = signal_caught() || compile_batch(supervisor, &batch, error);
    supervisor->provenance = stored;
    return ok;
}

static bool check_compiler(struct supervisor *supervisor, const struct row *row,
                           struct error *error) {
    struct arena *arena = &supervisor->arena;
    const char *backend = row->summary.parameters[PARAMETER_BACKEND].word;
    struct provenance here = {json_pack("{s[]}", "compilers")};
    string_list before = names_in(supervisor->provenance, backend, arena);
    size_t index = (size_t)(row - supervisor->journal->results->rows.items);
    bool ok = !before.count || compile_again(supervisor, index, &here, error);
    string_list now = names_in(&here, backend, arena);
    EACH(name, now)
        if (ok && strings_find(before, *name) < 0)
            ok = error_set(error, "the run began with the compiler '%s', and would go on with '%s'",
                           strings_join(arena, before, "' and '"), *name);
    provenance_release(&here);
    return ok;
}

bool consistency_check_compilers(struct supervisor *supervisor, struct error *error) {
    const struct results *results = supervisor->journal->results;
    struct hash_index checked = {0};
    bool ok = true;
    EACH(row, results->rows) {
        uint64_t variant = value_hash(0, row->summary.parameters[PARAMETER_VARIANT]);
        uint64_t kind = results_group(results, row, variant, "compiler");
        size_t count = checked.count;
        if (ok && status_has_times(row->status) && hash_index_add(&checked, kind, count) == count)
            ok = check_compiler(supervisor, row, error);
    }
    hash_index_release(&checked);
    return ok;
}
