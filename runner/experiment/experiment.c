#include "experiment/experiment.h"

#include <string.h>

#include "base/file.h"
#include "experiment/inherit.h"
#include "experiment/keys_and_defaults.h"
#include "experiment/overrides.h"
#include "experiment/validate.h"
#include "experiment/yaml/limits.h"

/* Reads no more than the size limit, since a pipe or a device does not say how long it is. */
static bool read_bytes(const char *path, struct text *bytes, struct error *error) {
    enum { MAX_BYTES = MAX_FILE_MIB << 20 };
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return error_errno(error, "cannot read %s", path);
    text_truncate(bytes, fread(text_reserve(bytes, MAX_BYTES + 1), 1, MAX_BYTES + 1, stream));
    bool ok = !ferror(stream) || error_errno(error, "cannot read %s", path);
    fclose(stream);
    if (!ok || bytes->length <= MAX_BYTES)
        return ok;
    error_set(error, "%s is larger than %d MiB, the limit for an experiment", path, MAX_FILE_MIB);
    return error_hint(error, "write long lists as ranges, and keep data in .npy files");
}

static const struct node *read_root(struct experiment *experiment, struct errors *errors) {
    struct arena *arena = &experiment->arena;
    struct text text = {0};
    bool ok = errors_try(errors, read_bytes(experiment->path, &text, errors->error));
    experiment->text_size = text.length;
    experiment->text = arena_copy(arena, text.bytes, text.length);
    if (strlen(text_string(&text)) < text.length)
        text_truncate(&text, 0); /* libyaml reads UTF-16, but a message cannot quote it */
    text_normalize(&text);
    struct origin *origin = arena_new(arena, 1, sizeof *origin);
    *origin = (struct origin){experiment->path, text_finish(&text, arena)};
    return ok ? node_read(arena, origin, experiment->text, experiment->text_size, errors) : NULL;
}

static bool check_not_empty(const struct node *root, struct error *error) {
    if (root->kind != NODE_NULL)
        return true;
    error_at(error, root->at, "the file is empty");
    return error_hint(error, "'ksweep init SOURCE' writes an experiment to start from");
}

/* The version comes first, since a newer file may have keys that this release does not know. */
static bool check_version(struct arena *arena, const struct node *root, struct error *error) {
    const struct node *node = field_get(arena, root, experiment_fields, "version");
    int64_t version = 0;
    if (!node_integer(arena, node, 1, INT32_MAX, &version, error))
        return false;
    if (version <= EXPERIMENT_FORMAT_VERSION)
        return true;
    error_at(error, node->at, "format version %s is newer than version %d, which this ksweep reads",
             node->text, EXPERIMENT_FORMAT_VERSION);
    return error_hint(error, "upgrade ksweep");
}

/* The size of a section if each of its steps had what it inherits written out. */
static size_t full_bytes(const struct node *section, size_t inherited) {
    static const char *const passed_on[] = {"source", "kernel", "args",   "flags",  "libs",
                                            "name",   "stream", "launch", "defines"};
    static const char *const kept[] = {"params", "buffers", "where", "problem", "work",
                                       "for",    "copy",    "cache", "timer",   "compiler"};
    if (!section)
        return 0;
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        inherited += node_bytes(node_get(section, passed_on[i]));
    size_t bytes = inherited + NODE_PUNCTUATION_BYTES;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        bytes += node_bytes(node_get(section, kept[i]));
    const struct node *steps = node_get(section, "steps");
    if (steps)
        EACH(step, steps->items)
            bytes += full_bytes(*step, inherited);
    return bytes + full_bytes(node_get(section, "setup"), inherited) +
           full_bytes(node_get(section, "reference"), inherited) +
           full_bytes(node_get(section, "check"), inherited);
}

static bool add_variant(struct experiment *experiment, const struct entry *entry, size_t *bytes,
                        struct error *error) {
    struct arena *arena = &experiment->arena;
    struct variant variant = {entry ? entry->key->text : NULL, .own = entry ? entry->value : NULL};
    variant.section = section_merge(arena, experiment->root, variant.own);
    struct location at = entry ? entry->key->at : experiment->root->at;
    if (experiment->variants.count == MAX_VARIANTS)
        return error_at(error, at, "an experiment may have %d variants", MAX_VARIANTS);
    LIST_ADD(arena, experiment->variants, variant);
    *bytes += full_bytes(variant.section, 0);
    return *bytes <= MAX_INHERITED_MIB << 20 ||
           error_at(error, at, "with all that they inherit, the variants and steps exceed %d MiB",
                    MAX_INHERITED_MIB);
}

static bool list_variants(struct experiment *experiment, struct error *error) {
    const struct node *variants = node_get(experiment->root, "variants");
    size_t bytes = 0;
    if (variants)
        EACH(entry, variants->entries)
            if (!add_variant(experiment, entry, &bytes, error))
                return false;
    return experiment->variants.count || add_variant(experiment, NULL, &bytes, error);
}

static void read_experiment(struct experiment *experiment, string_list settings,
                            struct errors *errors) {
    struct arena *arena = &experiment->arena;
    const struct node *root = read_root(experiment, errors), *changed = NULL;
    if (!root || !errors_try(errors, check_not_empty(root, errors->error) &&
                                         check_version(arena, root, errors->error)))
        return;
    root = experiment_validate(arena, root, errors);
    EACH(setting, settings)
        if (errors_try(errors, changed = override_apply(arena, root, *setting, errors->error)))
            root = experiment_validate(arena, changed, errors);
    measure_options_read(&experiment->measuring, arena, root, errors);
    experiment->root = root;
    if (!errors_try(errors, list_variants(experiment, errors->error)))
        experiment->root = NULL;
}

bool experiment_init(struct experiment *experiment, const char *path, string_list settings,
                     struct error *error) {
    *experiment = (struct experiment){0};
    struct arena *arena = &experiment->arena;
    experiment->path = arena_string(arena, path);
    experiment->name = path_stem(arena, path);
    experiment->folder = path_resolve(arena, path_folder(arena, path));
    struct errors errors = {.error = error};
    read_experiment(experiment, settings, &errors);
    return errors_finish(&errors);
}

void experiment_release(struct experiment *experiment) {
    arena_release(&experiment->arena);
    *experiment = (struct experiment){0};
}
