#include "results/merge.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/units.h"
#include "results/derive.h"
#include "results/inputs.h"
#include "results/json.h"

static bool add_part(struct merge *merge, const char *folder, struct error *error) {
    /* Until it has measured something, a shard may not even have listed all cases. */
    if (journal_lacks_measurements(path_join(&merge->arena, folder, JOURNAL_NAME)))
        return true;
    LIST_ADD(&merge->arena, merge->parts, (struct shard_folder){.folder = folder});
    struct shard_folder *part = &merge->parts.items[merge->parts.count - 1];
    if (!run_json_read(&part->run, folder, error) ||
        !shard_parse(part->run.options.shard, &part->shard, error))
        return false;
    if (part->shard.count)
        return true;
    error_set(error, "%s is a whole run, not a shard", folder);
    return error_hint(error, "merge joins folders from 'ksweep run --shard I/N'");
}

static json_t *member(const struct shard_folder *part, const char *key) {
    return json_object_get(part->run.root, key);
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

static bool check_same_experiment(const struct shard_folder *a, const struct shard_folder *b,
                                  struct error *error) {
    const char *difference = differing_name(a, b, "sources");
    difference = difference ? difference : source_only_in(a, b);
    difference = difference ? difference : source_only_in(b, a);
    difference = difference ? difference : run_options_difference(&a->run.options, &b->run.options);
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
        strings_format(&merge->arena, &merge->warnings,
                       "missing from %u shards: %s; those cases are pending", count,
                       text_string(&missing));
    text_release(&missing);
}

static void warn_of_machines(struct merge *merge) {
    const struct shard_folder *first = merge->parts.items;
    EACH(part, merge->parts) {
        const char *change = run_json_device_change(&first->run, &part->run, &merge->arena);
        if (change)
            strings_format(&merge->arena, &merge->warnings,
                           "nodes disagree: shards %u and %u ran on %s", first->shard.number,
                           part->shard.number, change);
    }
}

bool merge_init(struct merge *merge, string_list folders, struct error *error) {
    *merge = (struct merge){0};
    EACH(folder, folders)
        if (!add_part(merge, *folder, error))
            return false;
    if (!merge->parts.count)
        return error_set(error, "none of the shards has measured anything");
    LIST_SORT(merge->parts, by_number);
    for (size_t i = 1; i < merge->parts.count; i++) {
        const struct shard_folder *before = &merge->parts.items[i - 1], *part = before + 1;
        if (!check_same_experiment(before, part, error))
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

static const double SAME =
    1.01; /* times within this ratio count as equal, as in `best` and `compare` */

/* One backend's device. Nodes of different models get rows of their own, as in --device all. */
struct merged_device {
    uint64_t backend, device;
    size_t device_set;
    double node_ratio;
};

/* The extremes of the times that the shards measured for one row. */
struct shard_times {
    double least, greatest, least_high, greatest_low;
    unsigned fastest_shard, slowest_shard;
};

struct journal_merge {
    struct merge *merge;
    const char *folder;
    struct journal *journal;
    LIST(struct merged_device) devices;
    LIST(struct shard_times) readings; /* of each merged row */
    const struct shard_folder *part;
    struct results results; /* of that part */
    bool has_unfinished_part;
};

static struct merged_device *device_of(struct journal_merge *merger, const struct row *row) {
    struct merged_device new = {value_hash(0, row->summary.parameters[PARAMETER_BACKEND]),
                                .device = value_hash(0, row->summary.parameters[PARAMETER_DEVICE])};
    EACH(device, merger->devices) {
        if (device->backend == new.backend && device->device == new.device)
            return device;
        new.device_set += device->backend == new.backend;
    }
    LIST_ADD(&merger->merge->arena, merger->devices, new);
    return &merger->devices.items[merger->devices.count - 1];
}

static uint64_t merged_id(struct journal_merge *merger, const struct row *row) {
    return row_id(row_case(row->summary.id), device_of(merger, row)->device_set);
}

static void add_reading(struct shard_times *readings, struct estimate time, unsigned shard) {
    readings->fastest_shard = time.value < readings->least ? shard : readings->fastest_shard;
    readings->slowest_shard = time.value > readings->greatest ? shard : readings->slowest_shard;
    readings->least = fmin(readings->least, time.value);
    readings->greatest = fmax(readings->greatest, time.value);
    readings->least_high = fmin(readings->least_high, time.high);
    readings->greatest_low = fmax(readings->greatest_low, time.low);
}

static bool add_row(struct journal_merge *merger, const struct row *row, struct error *error) {
    struct arena *arena = &merger->merge->arena;
    const struct results *merged = merger->journal->results;
    struct case_summary summary = row->summary;
    summary.id = merged_id(merger, row);
    summary.shard_role = SHARD_ROLE_OWN;
    if (!results_find(merged, summary.id)) {
        if (!journal_add_case(merger->journal, &summary, error))
            return false;
        LIST_ADD(arena, merger->readings, (struct shard_times){INFINITY, .least_high = INFINITY});
    }
    add_reading(&merger->readings.items[results_find(merged, summary.id) - merged->rows.items],
                row->time, merger->part->shard.number);
    if (!status_is_failure(row->status))
        return true;
    const char *log =
        arena_format(arena, "%s/logs/%s.log", merger->part->folder, row_name(row->summary.id).text);
    return !file_exists(log) || file_copy(log,
                                          arena_format(arena, "%s/logs/%s.log", merger->folder,
                                                       row_name(summary.id).text),
                                          error);
}

/* A case's times come from the shard that owns it, but a failure in any shard fails the case. */
static bool keeps_record(void *context, uint64_t *id, bool is_failure) {
    struct journal_merge *merger = context;
    const struct row *row = results_find(&merger->results, *id);
    if (!row || (row->summary.shard_role != SHARD_ROLE_OWN && !is_failure))
        return false;
    *id = merged_id(merger, row);
    return true;
}

static bool add_journal(struct journal_merge *merger, struct error *error) {
    struct merge *merge = merger->merge;
    const struct results *results = &merger->results, *merged = merger->journal->results;
    const char *path = path_join(&merge->arena, merger->part->folder, JOURNAL_NAME);
    if (!journal_read(path, &merger->results, error) ||
        (!merged->parameters.count &&
         !journal_add_plan(merger->journal, results->parameters, results->observed,
                           results->precision, error)))
        return false;
    if (results->parameters.count != merged->parameters.count)
        return error_set(error, "%s has other columns than the shards before it", path);
    EACH(row, results->rows)
        if (!add_row(merger, row, error))
            return false;
    bool is_cut_short =
        results_are_unfinished(results, merger->part->run.restarts, merger->part->run.sanitizing);
    merger->has_unfinished_part |= is_cut_short;
    if (is_cut_short)
        strings_format(&merge->arena, &merge->warnings, "shard %u is unfinished",
                       merger->part->shard.number);
    return journal_copy(merger->journal, path, keeps_record, merger, error);
}

static bool record_disagreements(struct journal_merge *merger, struct error *error) {
    struct merge *merge = merger->merge;
    const struct results *merged = merger->journal->results;
    for (size_t i = 0; i < merger->readings.count; i++) {
        const struct shard_times *readings = &merger->readings.items[i];
        if (!(readings->greatest_low > SAME * readings->least_high))
            continue;
        struct merged_device *device = device_of(merger, &merged->rows.items[i]);
        device->node_ratio = fmax(device->node_ratio, readings->greatest / readings->least);
        strings_format(&merge->arena, &merge->warnings,
                       "nodes disagree: case %s took %s in shard %u and %s in shard %u",
                       case_name(merged->rows.items[i].summary.id).text,
                       units_time(readings->least).text, readings->fastest_shard,
                       units_time(readings->greatest).text, readings->slowest_shard);
    }
    EACH(row, merged->rows) {
        double ratio = device_of(merger, row)->node_ratio;
        if (ratio && !journal_add_disagreement(merger->journal, row->summary.id, ratio, error))
            return false;
    }
    return true;
}

/* A merge can make more cases best: intervals widen if nodes disagree, and a failure in one shard
 * removes a case of another. Such cases get a note that no sanitizer ran. */
static bool note_unsanitized(struct journal_merge *merger, struct error *error) {
    static const char *const notes[] = {
        "Some cases are best only since the merge, and did not run under a sanitizer."};
    struct results *merged = merger->journal->results;
    enum sanitizing sanitizing = merger->part->run.sanitizing;
    if (sanitizing == SANITIZE_NONE || merger->has_unfinished_part)
        return true;
    results_derive(merged);
    index_list rows = results_to_sanitize(merged, sanitizing);
    bool ok = true;
    EACH(row, rows)
        ok = ok && journal_add_sanitized(merger->journal, merged->rows.items[*row].summary.id,
                                         STRINGS(notes), error);
    free(rows.items);
    return ok;
}

static bool merge_journals(struct merge *merge, const char *folder, struct journal *journal,
                           struct error *error) {
    struct journal_merge merger = {merge, folder, .journal = journal};
    bool ok = true;
    EACH(part, merge->parts) {
        merger.part = part;
        ok = ok && add_journal(&merger, error);
        results_release(&merger.results);
    }
    return ok && record_disagreements(&merger, error) && note_unsanitized(&merger, error) &&
           journal_flush(journal, error);
}

/* The merged run.json: the first shard's, without its number, and with where each shard ran. */
static struct run_json describe_whole(const struct merge *merge, string_list command) {
    static const char *const maps[] = {"sources", "tools", "dependencies"};
    json_t *root = json_deep_copy(merge->parts.items[0].run.root), *shards = json_array();
    json_object_del(json_object_get(root, "selection"), "shard");
    json_object_del(root, "resumed");
    json_object_set_new(root, "command", json_from_strings(command));
    EACH(part, merge->parts) {
        for (size_t i = 0; i < json_array_size(member(part, "compilers")); i++)
            json_append_once(json_object_get(root, "compilers"),
                             json_array_get(member(part, "compilers"), i));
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
    return (struct run_json){.root = root};
}

bool merge_write(struct merge *merge, string_list command, const char *folder,
                 struct journal *journal, struct error *error) {
    json_t *copied = json_object();
    bool is_copied = true;
    EACH(part, merge->parts) {
        size_t count = json_object_size(copied);
        json_object_update(copied, member(part, "sources"));
        if (is_copied && json_object_size(copied) > count)
            is_copied = inputs_folder_copy(&part->run, part->folder, folder, error);
    }
    json_decref(copied);
    if (!is_copied || !folder_create(path_join(&merge->arena, folder, "logs"), error) ||
        !merge_journals(merge, folder, journal, error))
        return false;
    struct run_json whole = describe_whole(merge, command);
    bool ok = run_json_write(&whole, folder, error);
    run_json_release(&whole);
    return ok;
}

void merge_release(struct merge *merge) {
    EACH(part, merge->parts)
        run_json_release(&part->run);
    arena_release(&merge->arena);
    *merge = (struct merge){0};
}
