#include "experiment/experiment.h"

#include <string.h>

#include "base/file.h"
#include "experiment/include.h"
#include "experiment/inherit.h"
#include "experiment/keys_and_defaults.h"
#include "experiment/overrides.h"
#include "experiment/reference_variant.h"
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

/* `bytes` gets the file's contents. */
static const struct node *read_file(struct arena *arena, const char *path, bool is_included,
                                    struct file_view *bytes, struct errors *errors) {
    struct text text = {0};
    bool ok = errors_try(errors, read_bytes(path, &text, errors->error));
    char *contents = arena_copy(arena, text.bytes, text.length);
    *bytes = (struct file_view){(unsigned char *)contents, text.length};
    if (strlen(text_string(&text)) < text.length)
        text_truncate(&text, 0); /* libyaml reads UTF-16, but a message cannot quote it */
    text_normalize(&text);
    struct origin *origin = arena_new(arena, 1, sizeof *origin);
    *origin = (struct origin){path, text_finish(&text, arena), is_included};
    return ok ? node_read(arena, origin, contents, bytes->size, errors) : NULL;
}

static bool check_include(struct experiment *experiment, const struct node *name, const char *path,
                          struct error *error) {
    enum { MAX_INCLUDES = 100 };
    if (!name->text || *name->text == '/')
        return error_at(error, name->at, "'include' takes paths that are relative to this file");
    if (!file_exists(path))
        return error_at(error, name->at, "there is no file %s", path);
    return experiment->included.count < MAX_INCLUDES ||
           error_at(error, name->at, "over %d files are included; do some include each other?",
                    MAX_INCLUDES);
}

/* `folder` is that of the file with these keys, from the experiment's. Returns NULL after an error.
 */
static const struct node *with_includes(struct experiment *experiment, const struct node *root,
                                        const char *folder, struct errors *errors) {
    struct arena *arena = &experiment->arena;
    const struct node *names = node_as_list(arena, node_get(root, "include")), *merged = NULL;
    EACH(name, names->items) {
        const char *relative = path_join(arena, folder, (*name)->text ? (*name)->text : ""),
                   *path = path_join(arena, path_folder(arena, experiment->path), relative);
        struct file_view unused;
        if (!errors_try(errors, check_include(experiment, *name, path, errors->error)))
            return NULL;
        LIST_ADD(arena, experiment->included, relative);
        const struct node *keys = read_file(arena, path, true, &unused, errors);
        if (!keys ||
            !errors_try(errors,
                        keys->kind == NODE_MAP || error_at(errors->error, keys->at,
                                                           "an included file is a map of keys")) ||
            !(keys = with_includes(experiment, keys, path_folder(arena, relative), errors)))
            return NULL;
        merged = include_merge(arena, merged, keys);
    }
    root = include_move_paths(arena, root, folder);
    return merged ? include_merge(arena, merged, root) : root;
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

static const char *first_source_stem(struct arena *arena, const struct node *source) {
    if (!source || source->text)
        return source && string_is_identifier(path_stem(arena, source->text))
                   ? path_stem(arena, source->text)
                   : NULL;
    const struct node *join = node_get(source, "join");
    return first_source_stem(arena, join && join->items.count
                                        ? join->items.items[join->items.count - 1]
                                    : source->items.count   ? source->items.items[0]
                                    : source->entries.count ? source->entries.items[0].value
                                                            : NULL);
}

static bool add_variant(struct experiment *experiment, const struct entry *entry, size_t *bytes,
                        struct error *error) {
    struct arena *arena = &experiment->arena;
    struct variant variant = {entry ? entry->key->text : NULL, .own = entry ? entry->value : NULL};
    variant.section = section_merge(arena, experiment->root, variant.own);
    const struct node *source = node_get(experiment->root, "source");
    variant.source_stem =
        first_source_stem(arena, source ? source : node_get(variant.section, "source"));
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
    struct file_view bytes;
    const struct node *root = read_file(arena, experiment->path, false, &bytes, errors),
                      *changed = NULL;
    experiment->text = (const char *)bytes.bytes;
    experiment->text_size = bytes.size;
    if (!root ||
        !errors_try(errors, check_not_empty(root, errors->error) &&
                                check_version(arena, root, errors->error)) ||
        !(root = with_includes(experiment, root, ".", errors)))
        return;
    root = experiment_validate(arena, root, errors);
    EACH(setting, settings)
        if (errors_try(errors, changed = override_apply(arena, root, *setting, errors->error)))
            root = experiment_validate(arena, changed, errors);
    measure_options_read(&experiment->measuring, arena, root, errors);
    experiment->root = root;
    if (!errors_try(errors, list_variants(experiment, errors->error) &&
                                reference_variants_add(experiment, errors->error)))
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

bool experiment_has_code(const struct experiment *experiment) {
    const struct node *root = experiment->root;
    return node_get(root, "source") || node_get(root, "steps") || node_get(root, "variants") ||
           node_get(root, "buffers");
}

void experiment_release(struct experiment *experiment) {
    arena_release(&experiment->arena);
    *experiment = (struct experiment){0};
}
