/* A case's times come from the shard that owns it. Those that other shards took of common cases
 * only show how far the nodes disagree; but a failure in any shard fails the case. */
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/units.h"
#include "results/merge.h"
#include "results/records.h"

static const double SAME = 1.01; /* as for `best` and `compare` */

/* One backend's device. Nodes of different models get rows of their own, as in --device all. */
struct merged_device {
    uint64_t backend, device;
    size_t device_set;
    double node_ratio;
};

/* What the shards read for one row. */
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

static struct merged_device *device_of(struct journal_merge *joining, const struct row *row) {
    struct merged_device new = {value_hash(0, row->summary.parameters[PARAMETER_BACKEND]),
                                .device = value_hash(0, row->summary.parameters[PARAMETER_DEVICE])};
    EACH(device, joining->devices) {
        if (device->backend == new.backend && device->device == new.device)
            return device;
        new.device_set += device->backend == new.backend;
    }
    LIST_ADD(&joining->merge->arena, joining->devices, new);
    return &joining->devices.items[joining->devices.count - 1];
}

static uint64_t merged_id(struct journal_merge *joining, const struct row *row) {
    return row_id(row_case(row->summary.id), device_of(joining, row)->device_set);
}

static void add_reading(struct shard_times *readings, struct estimate time, unsigned shard) {
    readings->fastest_shard = time.value < readings->least ? shard : readings->fastest_shard;
    readings->slowest_shard = time.value > readings->greatest ? shard : readings->slowest_shard;
    readings->least = fmin(readings->least, time.value);
    readings->greatest = fmax(readings->greatest, time.value);
    readings->least_high = fmin(readings->least_high, time.high);
    readings->greatest_low = fmax(readings->greatest_low, time.low);
}

static bool add_row(struct journal_merge *joining, const struct row *row, struct error *error) {
    struct arena *arena = &joining->merge->arena;
    const struct results *merged = joining->journal->results;
    struct case_summary summary = row->summary;
    summary.id = merged_id(joining, row);
    summary.shard_role = SHARD_ROLE_OWN;
    if (!results_find(merged, summary.id)) {
        if (!journal_add_case(joining->journal, &summary, error))
            return false;
        LIST_ADD(arena, joining->readings, (struct shard_times){INFINITY, .least_high = INFINITY});
    }
    add_reading(&joining->readings.items[results_find(merged, summary.id) - merged->rows.items],
                row->time, joining->part->shard.number);
    if (!status_is_failure(row->status))
        return true;
    const char *log = arena_format(arena, "%s/logs/%s.log", joining->part->folder,
                                   row_name(row->summary.id).text);
    return !file_exists(log) || file_copy(log,
                                          arena_format(arena, "%s/logs/%s.log", joining->folder,
                                                       row_name(summary.id).text),
                                          error);
}

static bool copy_record(json_t *record, void *context, struct error *error) {
    struct journal_merge *joining = context;
    const struct row *row = results_find(&joining->results, record_row(record));
    int status = strings_find(STRINGS(status_names), json_get_text(record, "status"));
    bool is_failure = status >= 0 && status_is_failure((enum status)status);
    if (!row || string_equal(json_get_text(record, "record"), "case") ||
        (row->summary.shard_role != SHARD_ROLE_OWN && !is_failure))
        return true;
    record_set_row(record, merged_id(joining, row));
    return journal_add(joining->journal, json_incref(record), error);
}

static bool is_unfinished(const struct journal_merge *joining) {
    const struct provenance *provenance = &joining->part->provenance;
    return results_are_unfinished(&joining->results, provenance_restarts(provenance),
                                  provenance_sanitizing(provenance));
}

static bool add_part(struct journal_merge *joining, struct error *error) {
    struct merge *merge = joining->merge;
    const struct results *results = &joining->results, *merged = joining->journal->results;
    const char *path = path_join(&merge->arena, joining->part->folder, JOURNAL_NAME);
    if (!journal_read(path, &joining->results, error) ||
        (!merged->parameters.count &&
         !journal_add_plan(joining->journal, results->parameters, results->observed,
                           results->precision, error)))
        return false;
    if (results->parameters.count != merged->parameters.count)
        return error_set(error, "%s has other columns than the shards before it", path);
    EACH(row, results->rows)
        if (!add_row(joining, row, error))
            return false;
    bool is_cut_short = is_unfinished(joining);
    joining->has_unfinished_part |= is_cut_short;
    if (is_cut_short)
        LIST_ADD(
            &merge->arena, merge->warnings,
            arena_format(&merge->arena, "shard %u is unfinished", joining->part->shard.number));
    return journal_visit(path, copy_record, joining, error);
}

static bool record_disagreements(struct journal_merge *joining, struct error *error) {
    struct merge *merge = joining->merge;
    const struct results *merged = joining->journal->results;
    for (size_t i = 0; i < joining->readings.count; i++) {
        const struct shard_times *readings = &joining->readings.items[i];
        if (!(readings->greatest_low > SAME * readings->least_high))
            continue;
        struct merged_device *device = device_of(joining, &merged->rows.items[i]);
        device->node_ratio = fmax(device->node_ratio, readings->greatest / readings->least);
        LIST_ADD(&merge->arena, merge->warnings,
                 arena_format(&merge->arena,
                              "nodes disagree: case %s took %s in shard %u and %s in shard %u",
                              case_name(merged->rows.items[i].summary.id).text,
                              units_time(readings->least).text, readings->fastest_shard,
                              units_time(readings->greatest).text, readings->slowest_shard));
    }
    EACH(row, merged->rows) {
        double ratio = device_of(joining, row)->node_ratio;
        if (ratio &&
            !journal_add(joining->journal, record_of_disagreement(row->summary.id, ratio), error))
            return false;
    }
    return true;
}

/* Nodes that disagree widen the intervals, and a failure in one shard removes a case of another. */
static bool note_unsanitized(struct journal_merge *joining, struct error *error) {
    static const char *const notes[] = {
        "Some cases are best only since the merge, and did not run under a sanitizer."};
    struct results *merged = joining->journal->results;
    enum sanitizing sanitizing = provenance_sanitizing(&joining->part->provenance);
    if (sanitizing == SANITIZE_NONE || joining->has_unfinished_part)
        return true;
    results_derive(merged);
    index_list rows = results_to_sanitize(merged, sanitizing);
    bool ok = true;
    EACH(row, rows)
        ok = ok && journal_add_sanitized(joining->journal, merged->rows.items[*row].summary.id,
                                         STRINGS(notes), error);
    free(rows.items);
    return ok;
}

bool merge_journals(struct merge *merge, const char *folder, struct journal *journal,
                    struct error *error) {
    struct journal_merge joining = {merge, folder, .journal = journal};
    bool ok = true;
    EACH(part, merge->parts) {
        joining.part = part;
        ok = ok && add_part(&joining, error);
        results_release(&joining.results);
    }
    return ok && record_disagreements(&joining, error) && note_unsanitized(&joining, error) &&
           journal_flush(journal, error);
}
