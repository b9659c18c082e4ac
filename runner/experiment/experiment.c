#include "experiment/experiment.h"

#include <sys/stat.h>

#include "base/file.h"
#include "experiment/calls.h"
#include "experiment/observe.h"
#include "experiment/overrides.h"
#include "experiment/sections.h"

enum { LARGEST_FILE_BYTES = 1 << 20, MOST_LAUNCHES = 1000000, MOST_RESTARTS = 10000 };

static const struct node *read_root(struct experiment *experiment, struct error *error) {
    struct stat status;
    if (stat(experiment->path, &status) == 0 && status.st_size > LARGEST_FILE_BYTES) {
        error_set(error, "%s is larger than 1 MiB, the limit for an experiment", experiment->path);
        return NULL;
    }
    struct text contents = {0};
    bool ok = file_read(experiment->path, &contents, error);
    experiment->text_size = contents.length;
    experiment->text = text_finish(&contents, &experiment->arena);
    struct origin *origin = arena_new(&experiment->arena, 1, sizeof *origin);
    *origin = (struct origin){experiment->path, experiment->text};
    return ok ? node_parse(&experiment->arena, origin, experiment->text_size, error) : NULL;
}

static const struct node *without_extensions(struct arena *arena, const struct node *root) {
    const struct node *kept = root;
    EACH(entry, root->entries)
        if (string_starts(entry->key->text, "x-"))
            kept = node_with(arena, kept, entry->key, NULL);
    return kept;
}

/* Comes before any other check, since a newer file may well have keys that are unknown here. */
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

static bool check_helpers(const struct node *section, struct error *error) {
    static const char *const helpers[] = {"setup", "reference"};
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        const struct node *helper = node_get(section, helpers[i]);
        if (helper && !fields_check(helper, experiment_fields, helpers[i], FIELD_IN_HELPER, error))
            return false;
    }
    return true;
}

static bool check_sections(const struct node *root, struct error *error) {
    if (!fields_check(root, experiment_fields, "an experiment", 0, error) ||
        !check_helpers(root, error))
        return false;
    const struct node *variants = node_get(root, "variants");
    if (variants)
        EACH(entry, variants->entries)
            if (entry->value->kind != NODE_NULL &&
                !(fields_check(entry->value, experiment_fields, "a variant", FIELD_IN_VARIANT,
                               error) &&
                  check_helpers(entry->value, error)))
                return false;
    return true;
}

static const struct node *setting(struct experiment *experiment, const char *name) {
    return field_get(&experiment->arena, experiment->root, experiment_fields, name);
}

static bool read_count(struct experiment *experiment, const char *name, int64_t least, int64_t most,
                       unsigned *count, struct error *error) {
    int64_t integer = 0;
    bool ok =
        node_integer(&experiment->arena, setting(experiment, name), least, most, &integer, error);
    *count = (unsigned)integer;
    return ok;
}

static bool read_deadline(const struct node *node, double *seconds, struct error *error) {
    return node_seconds(node, seconds, error) &&
           (*seconds > 0 || error_at(error, node->at, "a deadline must be longer than 0"));
}

static bool read_protocol(struct experiment *experiment, struct error *error) {
    static const char *const isolations[] = {"round", "case"};
    struct protocol *protocol = &experiment->protocol;
    const struct node *precision = setting(experiment, "precision");
    int isolation = 0;
    int64_t seed = 0;
    bool ok =
        read_count(experiment, "repetitions", 1, MOST_LAUNCHES, &protocol->repetitions, error) &&
        read_count(experiment, "restarts", 1, MOST_RESTARTS, &protocol->restarts, error) &&
        read_count(experiment, "warmup", 0, MOST_LAUNCHES, &protocol->warmup, error) &&
        node_seconds(setting(experiment, "spacing"), &protocol->spacing_s, error) &&
        read_deadline(setting(experiment, "timeout"), &protocol->timeout_s, error) &&
        read_deadline(setting(experiment, "compile_timeout"), &protocol->compile_timeout_s,
                      error) &&
        node_choice(setting(experiment, "isolate"), STRINGS(isolations), "isolation", &isolation,
                    error) &&
        node_integer(&experiment->arena, setting(experiment, "seed"), 0, INT64_MAX, &seed, error) &&
        observe_read(&experiment->arena, setting(experiment, "observe"), &protocol->observed,
                     error) &&
        (!precision || node_fraction(precision, &protocol->precision, error));
    protocol->isolate_cases = isolation == 1;
    protocol->seed = (uint64_t)seed;
    return ok && (!precision || protocol->precision > 0 ||
                  error_at(error, precision->at, "a precision must be above 0%%"));
}

static void list_variants(struct experiment *experiment) {
    struct arena *arena = &experiment->arena;
    const struct node *variants = node_get(experiment->root, "variants");
    if (variants)
        EACH(entry, variants->entries)
            LIST_ADD(arena, experiment->variants,
                     (struct variant){entry->key->text, entry->value,
                                      section_merge(arena, experiment->root, entry->value)});
    if (!experiment->variants.count)
        LIST_ADD(arena, experiment->variants, (struct variant){.section = experiment->root});
}

bool experiment_init(struct experiment *experiment, const char *path, string_list settings,
                     struct error *error) {
    *experiment = (struct experiment){0};
    struct arena *arena = &experiment->arena;
    experiment->path = arena_string(arena, path);
    experiment->name = path_stem(arena, path);
    experiment->folder = path_resolve(arena, path_folder(arena, path));
    const struct node *root = read_root(experiment, error);
    if (!root || !check_version(arena, root, error))
        return false;
    root = without_extensions(arena, root);
    if (!check_sections(root, error))
        return false;
    EACH(each, settings) {
        root = override_apply(arena, root, *each, error);
        if (!root || !check_sections(root, error))
            return false;
    }
    experiment->root = calls_expand(arena, root, error);
    if (!experiment->root)
        return false;
    list_variants(experiment);
    return read_protocol(experiment, error);
}

void experiment_release(struct experiment *experiment) {
    arena_release(&experiment->arena);
    *experiment = (struct experiment){0};
}
