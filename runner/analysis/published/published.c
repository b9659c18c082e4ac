#include "analysis/published/published.h"

#include <math.h>
#include <strings.h>

#include "analysis/table/describe.h"
#include "analysis/table/types.h"
#include "base/file.h"

const char *const match_names[] = {"order", "ratio", "absolute"};
const char *const decimal_mark_names[] = {"point", "comma"};

const struct field published_fields[] = {
    {"table", NODE_SCALAR, NULL, "the path of a CSV file", FIELD_REQUIRED},
    {"source", NODE_SCALAR, NULL, "who published the figures, and where", 0},
    {"device", NODE_SCALAR, NULL, "what they were measured on", 0},
    {"cases", NODE_SCALAR, NULL, "a condition that selects the cases to set beside them", 0},
    {"match", NODE_SCALAR, NULL, "order, ratio or absolute", 0},
    {"within", NODE_SCALAR, NULL, "a percentage such as 15%", 0},
    {"says", NODE_SCALAR, NULL, "the claim in words", 0},
    {"decimal", NODE_SCALAR, NULL, "point or comma", 0},
    {"required", NODE_SCALAR, NULL, "false for a match that may fail without failing the run", 0},
    {0},
};

static bool read_match(const struct node *node, struct published *published, struct error *error) {
    const struct node *match = node_get(node, "match"), *within = node_get(node, "within");
    const struct node *needs_match = within ? within : node_get(node, "says");
    needs_match = needs_match ? needs_match : node_get(node, "required");
    int choice = MATCH_NONE;
    if (needs_match && !match) {
        error_at(error, needs_match->at, "without 'match' the table is shown, but is no claim");
        return error_hint(error, "add match: order, ratio or absolute");
    }
    if (match && !node_choice(match, STRINGS(match_names), "match", &choice, error))
        return false;
    published->match = (enum match)choice;
    published->within = choice == MATCH_ORDER ? 0.01 : 0.15;
    return !within || node_fraction(within, &published->within, error);
}

bool published_read(const struct sheet *sheet, const struct node *node, const char *path,
                    struct published *published, struct error *error) {
    *published =
        (struct published){path_stem(sheet->arena, path), node_get_text(node, "says"),
                           node_get_text(node, "source"), .device = node_get_text(node, "device")};
    const struct node *decimal = node_get(node, "decimal");
    int mark = COUNT_OF(decimal_mark_names);
    return read_match(node, published, error) &&
           required_read(node, &published->is_required, error) &&
           types_read(sheet, node_get(node, "cases"), USE_CONDITION, &published->cases, error) &&
           (!decimal ||
            node_choice(decimal, STRINGS(decimal_mark_names), "decimal mark", &mark, error)) &&
           published_table_read(sheet, path, ".,"[mark], &published -> table, error);
}

bool published_is_relative(const struct published *published) {
    return published->match == MATCH_ORDER || published->match == MATCH_RATIO;
}

bool pairing_is_judged(const struct pairing *pairing) {
    return !pairing->theirs->excluded && pairing->ours.value > 0;
}

const char *published_row_name(struct arena *arena, const struct published_table *table,
                               const struct published_row *row, key_list keys) {
    struct text name = {0};
    for (size_t i = 0; i < table->keys.count; i++) {
        const struct column *key = table->keys.items[i];
        if (!keys_contain(keys, key) || row->settings[i].kind == VALUE_NONE)
            continue;
        text_add(&name, name.length ? ", " : "");
        if (row->settings[i].kind != VALUE_WORD)
            text_format(&name, "%s=", key->name);
        value_print(&name, row->settings[i]);
    }
    return text_finish(&name, arena);
}

/* Words match in any letter case, unless that would confuse two values of the experiment. */
static bool settings_match(const struct column *key, struct value theirs, struct value ours) {
    if (theirs.kind != VALUE_WORD || ours.kind != VALUE_WORD ||
        strings_find(key->setting->words, theirs.word) >= 0)
        return value_equal(theirs, ours);
    return strcasecmp(theirs.word, ours.word) == 0;
}

static struct pairing pair(const struct sheet *sheet, const struct published_table *table,
                           const struct published_row *theirs, row_list rows) {
    row_list matching = {0};
    EACH(row, rows) {
        bool matches = true;
        for (size_t i = 0; matches && i < table->keys.count; i++)
            matches = settings_match(table->keys.items[i], theirs->settings[i],
                                     sheet_cell(sheet, *row, table->keys.items[i]));
        if (matches)
            LIST_ADD(sheet->arena, matching, *row);
    }
    struct pairing pairing = {theirs, rows_fastest(matching), pick_fastest(sheet->arena, matching),
                              .ours = {NAN, NAN, NAN}};
    if (pairing.pick.row) {
        struct estimate time = pairing.pick.time;
        double a = column_value(table->measure, pairing.row, time.low);
        double b = column_value(table->measure, pairing.row, time.high);
        pairing.ours = (struct estimate){column_value(table->measure, pairing.row, time.value),
                                         fmin(a, b), fmax(a, b)};
    }
    return pairing;
}

static struct encounter meet(const struct sheet *sheet, const struct published *published,
                             row_list rows) {
    struct encounter encounter = {
        published, rows.count ? describe_group(sheet, rows, sheet_device_keys(sheet)) : "",
        .rows = {0}};
    EACH(theirs, published->table.rows) {
        struct pairing pairing = pair(sheet, &published->table, theirs, rows);
        LIST_ADD(sheet->arena, encounter.pairings, pairing);
        if (pairing.row)
            LIST_ADD(sheet->arena, encounter.rows, pairing.row);
    }
    return encounter;
}

static struct ruling ruling_of(struct arena *arena, const struct published *published) {
    static const char *const subjects[] = {"order is", "ratios are", "figures are"};
    static const char *const tests[] = {
        "any two published figures more than %g%% apart are in the same order here",
        "each figure, over its side's geometric mean, is within %g%% of the published one",
        "each figure is within %g%% of the published one",
    };
    const char *device = published->device ? arena_format(arena, " (%s)", published->device) : "";
    return (struct ruling){published->says
                               ? published->says
                               : arena_format(arena, "The %s as in %s%s",
                                              subjects[published->match], published->name, device),
                           arena_format(arena, tests[published->match], 100 * published->within),
                           .is_required = published->is_required};
}

bool published_judge(const struct sheet *sheet, const struct published *published,
                     encounter_list *encounters, struct rulings *rulings, struct error *error) {
    struct arena *arena = sheet->arena;
    row_list rows;
    if (!sheet_select(sheet, sheet->rows, published->cases, &rows, error))
        return false;
    group_list groups = sheet_group(sheet, rows, sheet_device_keys(sheet));
    size_t first = encounters->count;
    EACH(group, groups) {
        struct encounter encounter = meet(sheet, published, *group);
        if (encounter.rows.count)
            LIST_ADD(arena, *encounters, encounter);
    }
    if (encounters->count == first)
        LIST_ADD(arena, *encounters, meet(sheet, published, (row_list){0}));
    bool is_claim = published->match != MATCH_NONE;
    struct ruling ruling = is_claim ? ruling_of(arena, published) : (struct ruling){0};
    for (size_t i = first; i < encounters->count; i++) {
        struct encounter *encounter = &encounters->items[i];
        LIST_ADD(arena, ruling.judgements, encounter_weigh(sheet, encounter));
        EACH(pairing, encounter->pairings)
            if (is_claim && pairing_is_judged(pairing))
                rulings_add_pick(arena, rulings, &pairing->pick);
    }
    if (is_claim)
        LIST_ADD(arena, rulings->all, ruling);
    return true;
}
