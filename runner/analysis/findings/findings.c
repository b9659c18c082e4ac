#include <math.h>

#include "analysis/findings/context.h"
#include "analysis/table/describe.h"

/* Adds the column to `keys` if it sets `rows` apart from some of `left`, which it then narrows. */
static void narrow(const struct sheet *sheet, row_list rows, const struct column *column,
                   key_list *keys, row_list *left) {
    if (column_varies(sheet, rows, column) || !column_varies(sheet, *left, column))
        return;
    LIST_ADD(sheet->arena, *keys, column);
    *left = sheet_alike(sheet, *left, rows_fastest(rows), (key_list){&column, 1, 0});
}

/* The device, and what sets these rows apart from its others: axes, or failing those the variants,
 * or any other setting. */
static const char *name_of(const struct inquiry *inquiry, row_list rows) {
    const struct sheet *sheet = inquiry->sheet;
    row_list left = inquiry->timed;
    key_list keys = sheet_device_keys(sheet), axes = axes_varying(sheet, left);
    EACH(axis, axes)
        narrow(sheet, rows, *axis, &keys, &left);
    key_list variant = sheet_variant_key(sheet);
    value_list variants = column_values(sheet, rows, variant.items[0]);
    if (left.count > rows.count &&
        column_count_among(sheet, left, variant.items[0], variants) == rows.count)
        return arena_format(sheet->arena, "%s, %s", describe_group(sheet, rows, keys),
                            describe_rows(sheet, rows, variant));
    EACH(column, sheet->columns)
        if (column->setting && !column_is_hidden(column))
            narrow(sheet, rows, column, &keys, &left);
    return describe_group(sheet, rows, keys);
}

void inquiry_find(const struct inquiry *inquiry, row_list about, const char *topic,
                  const char *format, ...) {
    struct arena *arena = inquiry->sheet->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = arena_vformat(arena, format, arguments);
    va_end(arguments);
    LIST_ADD(arena, *inquiry->findings, (struct finding){name_of(inquiry, about), topic, sentence});
}

static void inquire(const struct inquiry *inquiry) {
    if (!inquiry->is_sample)
        find_size_knees(inquiry);
    contest_list contests = contests_choose(inquiry->sheet, inquiry->timed);
    EACH(contest, contests) {
        size_t before = inquiry->findings->count;
        find_effects(inquiry, contest);
        find_bound(inquiry, contest);
        if (!inquiry->is_sample) {
            find_tuning_knees(inquiry, contest);
            find_gaps(inquiry, contest);
        }
        /* All but the chief contest get one line. */
        if (contest != contests.items && inquiry->findings->count > before)
            inquiry->findings->count = before + 1;
    }
}

static row_list with_intervals(struct arena *arena, row_list rows) {
    row_list timed = {0};
    LIST_EXPECT(arena, timed, rows.count);
    EACH(row, rows)
        if (!isnan((*row)->time.low))
            LIST_ADD(arena, timed, *row);
    return timed;
}

finding_list findings_draw(const struct results_folder *folder, struct arena *arena) {
    struct arena scratch = {0};
    struct sheet sheet = sheet_in(&folder->sheet, &scratch);
    finding_list findings = {0}, kept = {0};
    group_list devices = sheet_group(&sheet, sheet.rows, sheet_device_keys(&sheet));
    EACH(device, devices)
        inquire(&(struct inquiry){folder, &sheet, *device, with_intervals(&scratch, *device),
                                  sheet_is_sample(&sheet, *device), &findings});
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
