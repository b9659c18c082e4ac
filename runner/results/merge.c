#include "results/merge.h"

#include <stdlib.h>

#include "base/file.h"
#include "results/records.h"

/* Stops the reading at the first measurement. */
static bool lacks_measurement(json_t *record, void *is_found, struct error *error) {
    (void)error;
    return !(*(bool *)is_found = string_equal(json_get_text(record, "record"), "measurement"));
}

/* Until it has measured something, a shard may not even have listed all cases. */
static bool has_no_measurement(struct arena *arena, const char *folder) {
    bool has_measured = false;
    struct error unused = {0};
    return journal_visit(path_join(arena, folder, JOURNAL_NAME), lacks_measurement, &has_measured,
                         &unused);
}

static bool add_part(struct merge *merge, const char *folder, struct error *error) {
    if (has_no_measurement(&merge->arena, folder))
        return true;
    LIST_ADD(&merge->arena, merge->parts, (struct shard_folder){.folder = folder});
    struct shard_folder *part = &merge->parts.items[merge->parts.count - 1];
    if (!provenance_read(&part->provenance, folder, error) ||
        !shard_parse(provenance_options(&part->provenance, &merge->arena).shard, &part->shard,
                     error))
        return false;
    if (part->shard.count)
        return true;
    error_set(error, "%s is a whole run, not a shard", folder);
    return error_hint(error, "merge joins folders from 'ksweep run --shard I/N'");
}

static json_t *member(const struct shard_folder *part, const char *key) {
    return json_object_get(part->provenance.root, key);
}

/* A file that only a compiler found may be missing from a shard whose cases did not need it. */
static const char *source_only_in(const struct shard_folder *a, const struct shard_folder *b) {
    const char *name;
    json_t *unused;
    json_object_foreach(member(a, "sources"), name, unused)
        if (!json_object_get(member(b, "sources"), name) &&
            !json_object_get(member(a, "dependencies"), name))
            return name;
    return NULL;
}

/* The first name that has different values in the two parts' maps of this key. */
static const char *differing_name(const struct shard_folder *a, const struct shard_folder *b,
                                  const char *key) {
    const char *name;
    json_t *value;
    json_object_foreach(member(a, key), name, value)
        if (json_object_get(member(b, key), name) &&
            !json_equal(value, json_object_get(member(b, key), name)))
            return name;
    return NULL;
}

static bool check_same_build(const struct shard_folder *a, const struct shard_folder *b,
                             struct error *error) {
    const char *tool = differing_name(a, b, "tools"), *file = differing_name(a, b, "dependencies");
    if (tool)
        error_set(error, "%s and %s had different compilers: %s was '%s' and '%s'", a->folder,
                  b->folder, tool, json_get_text(member(a, "tools"), tool),
                  json_get_text(member(b, "tools"), tool));
    else if (file)
        error_set(error, "%s and %s were built with different versions of %s", a->folder, b->folder,
                  file);
    return (!tool && !file) ||
           error_hint(error, "their times cannot be ranked together; run one of them again");
}

static bool check_same_experiment(struct arena *arena, const struct shard_folder *a,
                                  const struct shard_folder *b, struct error *error) {
    struct run_options ours = provenance_options(&a->provenance, arena),
                       theirs = provenance_options(&b->provenance, arena);
    const char *difference = differing_name(a, b, "sources");
    difference = difference ? difference : source_only_in(a, b);
    difference = difference ? difference : source_only_in(b, a);
    difference = difference ? difference : run_options_difference(&ours, &theirs);
    if (!difference && a->shard.count != b->shard.count)
        difference = "the number of shards";
    if (!difference && !json_equal(member(a, "tool"), member(b, "tool")))
        difference = "the version of ksweep";
    return !difference || error_set(error, "%s and %s are different experiments: they differ in %s",
                                    a->folder, b->folder, difference);
}

static int by_number(const void *a, const void *b) {
    return (int)((const struct shard_folder *)a)->shard.number -
           (int)((const struct shard_folder *)b)->shard.number;
}

static void warn_of_missing(struct merge *merge) {
    struct text missing = {0};
    const struct shard_folder *next = merge->parts.items, *end = next + merge->parts.count;
    unsigned count = next->shard.count;
    for (unsigned number = 1; number <= count; number++) {
        if (next < end && next->shard.number == number)
            next++;
        else
            text_format(&missing, "%s%u", missing.length ? ", " : "", number);
    }
    if (missing.length)
        LIST_ADD(&merge->arena, merge->warnings,
                 arena_format(&merge->arena, "missing from %u shards: %s; those cases are pending",
                              count, text_string(&missing)));
    text_release(&missing);
}

static void warn_of_machines(struct merge *merge) {
    const struct shard_folder *first = merge->parts.items;
    EACH(part, merge->parts) {
        const char *change =
            provenance_device_change(&first->provenance, &part->provenance, &merge->arena);
        if (change)
            LIST_ADD(&merge->arena, merge->warnings,
                     arena_format(&merge->arena, "nodes disagree: shards %u and %u ran on %s",
                                  first->shard.number, part->shard.number, change));
    }
}

bool merge_init(struct merge *merge, string_list folders, struct error *error) {
    *merge = (struct merge){0};
    EACH(folder, folders)
        if (!add_part(merge, *folder, error))
            return false;
    if (!merge->parts.count)
        return error_set(error, "none of the shards has measured anything");
    qsort(merge->parts.items, merge->parts.count, sizeof(struct shard_folder), by_number);
    for (size_t i = 1; i < merge->parts.count; i++) {
        const struct shard_folder *before = &merge->parts.items[i - 1], *part = before + 1;
        if (!check_same_experiment(&merge->arena, before, part, error))
            return false;
        for (const struct shard_folder *other = merge->parts.items; other < part; other++)
            if (!check_same_build(other, part, error))
                return false;
        if (before->shard.number == part->shard.number)
            return error_set(error, "%s and %s are both shard %u", before->folder, part->folder,
                             part->shard.number);
    }
    warn_of_missing(merge);
    warn_of_machines(merge);
    return true;
}

static void add_new_items(json_t *list, const json_t *more) {
    for (size_t i = 0; i < json_array_size(more); i++) {
        bool is_new = true;
        for (size_t j = 0; j < json_array_size(list); j++)
            is_new = is_new && !json_equal(json_array_get(list, j), json_array_get(more, i));
        if (is_new)
            json_array_append(list, json_array_get(more, i));
    }
}

/* The first shard's, without its number, and with where each of them ran. */
static struct provenance describe_whole(const struct merge *merge, string_list command) {
    static const char *const maps[] = {"sources", "tools", "dependencies"};
    json_t *root = json_deep_copy(merge->parts.items[0].provenance.root), *shards = json_array();
    json_object_del(json_object_get(root, "selection"), "shard");
    json_object_del(root, "resumed");
    json_object_set_new(root, "command", json_from_strings(command));
    EACH(part, merge->parts) {
        add_new_items(json_object_get(root, "compilers"), member(part, "compilers"));
        for (size_t i = 0; i < COUNT_OF(maps); i++)
            json_object_update_missing(json_object_get(root, maps[i]), member(part, maps[i]));
        json_array_append_new(
            shards, json_pack("{si,sO?,sO?,sO?}", "shard", (int)part->shard.number, "host",
                              json_object_get(member(part, "host"), "name"), "started",
                              member(part, "started"), "devices", member(part, "devices")));
    }
    json_object_set_new(root, "shards", shards);
    if (merge->warnings.count)
        json_object_set_new(root, "merge_warnings", json_from_strings(merge->warnings));
    return (struct provenance){root};
}

bool merge_write(struct merge *merge, string_list command, const char *folder,
                 struct journal *journal, struct error *error) {
    json_t *copied = json_object();
    bool is_copied = true;
    EACH(part, merge->parts) {
        size_t count = json_object_size(copied);
        json_object_update(copied, member(part, "sources"));
        if (is_copied && json_object_size(copied) > count)
            is_copied = provenance_copy_inputs(&part->provenance, part->folder, folder, error);
    }
    json_decref(copied);
    if (!is_copied || !folder_create(path_join(&merge->arena, folder, "logs"), error) ||
        !merge_journals(merge, folder, journal, error))
        return false;
    struct provenance whole = describe_whole(merge, command);
    bool ok = provenance_write(&whole, folder, error);
    provenance_release(&whole);
    return ok;
}

void merge_release(struct merge *merge) {
    EACH(part, merge->parts)
        provenance_release(&part->provenance);
    arena_release(&merge->arena);
    *merge = (struct merge){0};
}
