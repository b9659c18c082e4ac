#include <math.h>

#include "report/describe.h"
#include "report/finding/inquiry.h"

void inquiry_find(const struct inquiry *inquiry, const char *subject, const char *topic,
                  const char *format, ...) {
    struct arena *arena = inquiry->sheet->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = arena_vformat(arena, format, arguments);
    va_end(arguments);
    LIST_ADD(arena, *inquiry->findings, (struct finding){subject, topic, sentence});
}

const char *inquiry_name(const struct inquiry *inquiry, row_list rows) {
    const struct sheet *sheet = inquiry->sheet;
    key_list keys = sheet_device_keys(sheet), axes = axes_varying(sheet, inquiry->rows);
    row_list left = inquiry->rows;
    EACH(axis, axes)
        if (!column_varies(sheet, rows, *axis) && column_varies(sheet, left, *axis)) {
            LIST_ADD(sheet->arena, keys, *axis);
            left = sheet_alike(sheet, left, rows_fastest(rows), (key_list){axis, 1, 0});
        }
    return describe_group(sheet, rows, keys);
}

/* Of the problems with many rivals, the one that takes longest: there the launch hides least. */
static row_list choose_rivals(struct arena *arena, row_list timed) {
    group_list groups = rows_group(arena, timed, row_rivals);
    size_t most = 0;
    EACH(group, groups)
        most = group->count > most ? group->count : most;
    row_list chosen = {0};
    double longest = -1;
    EACH(group, groups) {
        double time_us = rows_fastest(*group)->time.value;
        if (2 * group->count > most && time_us > longest)
            chosen = *group, longest = time_us;
    }
    return chosen;
}

static void inquire(const struct inquiry *inquiry) {
    const struct sheet *sheet = inquiry->sheet;
    row_list timed = {0}; /* with intervals, which a search gives only to its finalists */
    LIST_EXPECT(sheet->arena, timed, inquiry->rows.count);
    EACH(row, inquiry->rows)
        if (!isnan((*row)->time.low))
            LIST_ADD(sheet->arena, timed, *row);
    if (!timed.count)
        return;
    if (!inquiry->is_sample)
        find_knees(inquiry);
    row_list rows = choose_rivals(sheet->arena, timed);
    struct contest contest = {inquiry_name(inquiry, rows), rows, rows_fastest(rows),
                              .margin = rows_margin(rows)};
    contest.kin = sheet_alike(sheet, rows, contest.best, sheet_variant_key(sheet));
    find_effects(inquiry, &contest);
    find_bound(inquiry, &contest);
    if (!inquiry->is_sample)
        find_gaps(inquiry, &contest);
}

finding_list findings_draw(const struct results_folder *folder, struct arena *arena) {
    struct arena scratch = {0};
    struct sheet sheet = sheet_in(&folder->sheet, &scratch);
    finding_list findings = {0}, kept = {0};
    group_list devices = sheet_group(&sheet, sheet.rows, sheet_device_keys(&sheet));
    EACH(device, devices)
        inquire(&(struct inquiry){folder, &sheet, *device, sheet_is_sample(&sheet, *device),
                                  &findings});
    EACH(finding, findings)
        LIST_ADD(arena, kept,
                 (struct finding){arena_string(arena, finding->subject), finding->topic,
                                  arena_string(arena, finding->sentence)});
    arena_release(&scratch);
    return kept;
}

void findings_add(finding_list findings, struct document *document) {
    if (findings.count)
        document_add(document, BLOCK_HEADING, "Findings");
    EACH(finding, findings) {
        if (finding == findings.items || !string_equal(finding->subject, finding[-1].subject))
            document_add(document, BLOCK_ITEMS, "%s", finding->subject);
        document_add_item(document,
                          (struct item){finding->topic, TONE_PLAIN, "", finding->sentence});
    }
}
