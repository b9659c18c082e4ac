#include "experiment/field.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct field *find_field(const struct field *table, const char *name) {
    while (table->name && !string_equal(table->name, name))
        table++;
    return table->name ? table : NULL;
}

static const char *kind_phrase(enum node_kind kind) {
    return kind == NODE_MAP    ? "a map"
           : kind == NODE_LIST ? "a list"
           : kind == NODE_NULL ? "empty"
                               : "a single value";
}

static bool unknown_key(const struct node *key, const struct field *table, unsigned needed,
                        struct error *error) {
    string_list known = {0};
    for (const struct field *field = table; field->name; field++)
        if ((field->traits & needed) == needed && !(field->traits & FIELD_RESERVED))
            LIST_ADD(NULL, known, field->name);
    error_at(error, key->at, "unknown key '%s'", key->text);
    if (strchr(key->text, ':'))
        error_hint(error, "YAML needs a space after the colon");
    else
        error_suggest(error, key->text, known);
    free(known.items);
    return false;
}

static bool check_entry(const struct entry *entry, const struct field *table, const char *section,
                        unsigned needed, struct error *error) {
    const char *name = entry->key->text;
    const struct field *field = find_field(table, name);
    if (!field)
        return unknown_key(entry->key, table, needed, error);
    if (field->traits & FIELD_RESERVED)
        return error_at(error, entry->key->at, "this version of ksweep does not support '%s'",
                        name);
    if ((field->traits & needed) != needed) {
        error_at(error, entry->key->at, "'%s' cannot be set in %s", name, section);
        return error_hint(error, "move it to the top level");
    }
    if (entry->value->kind & (field->kinds | NODE_NULL))
        return true;
    error_at(error, entry->value->at, "'%s' cannot be %s", name, kind_phrase(entry->value->kind));
    return error_hint(error, "'%s' is %s", name, field->help);
}

bool fields_check(const struct node *map, const struct field *table, const char *section,
                  unsigned needed, struct error *error) {
    if (map->kind != NODE_MAP) {
        error_at(error, map->at, "%s must be a map, and this is %s", section,
                 kind_phrase(map->kind));
        return error_hint(error, "write lines of 'key: value', or {key: value}");
    }
    EACH(entry, map->entries)
        if (!check_entry(entry, table, section, needed, error))
            return false;
    for (const struct field *field = table; field->name; field++)
        if ((field->traits & FIELD_REQUIRED) && !node_get(map, field->name)) {
            error_at(error, map->at, "%s needs '%s'", section, field->name);
            return error_hint(error, "'%s' is %s", field->name, field->help);
        }
    return true;
}

const struct node *field_get(struct arena *arena, const struct node *map, const struct field *table,
                             const char *name) {
    const struct node *value = node_get(map, name);
    const struct field *field = find_field(table, name);
    if (value || !field || !field->fallback)
        return value;
    return node_scalar(arena, field->fallback, map ? map->at : (struct location){0});
}

static bool need_scalar(const struct node *node, struct error *error) {
    return node->kind == NODE_SCALAR ||
           error_at(error, node->at, "expected a single value, and this is %s",
                    kind_phrase(node->kind));
}

static struct location text_start(const struct node *node) {
    return (struct location){node->at.origin, node->at.line, node->at.column + node->is_quoted};
}

struct expr *node_expr(struct arena *arena, const struct node *node, struct error *error) {
    return need_scalar(node, error) ? expr_parse(arena, node->text, text_start(node), error) : NULL;
}

bool node_integer(struct arena *arena, const struct node *node, int64_t least, int64_t most,
                  int64_t *integer, struct error *error) {
    struct value value;
    if (!need_scalar(node, error))
        return false;
    if (!expr_constant(arena, node->text, text_start(node), &value, error) ||
        value.kind != VALUE_INTEGER || value.integer < least || value.integer > most)
        return error_at(error, node->at,
                        "expected a whole number from %" PRId64 " to %" PRId64 ", not '%s'", least,
                        most, node->text);
    *integer = value.integer;
    return true;
}

/* The unit after a number of 0 or more, or NULL. */
static const char *split_quantity(const struct node *node, double *number) {
    char *unit = NULL;
    *number = node->text ? strtod(node->text, &unit) : NAN;
    return unit != node->text && *number >= 0 && *number < 1e9 ? unit + strspn(unit, " ") : NULL;
}

bool node_seconds(const struct node *node, double *seconds, struct error *error) {
    static const char *const units[] = {"us", "ms", "s", "min", "h"};
    static const double factors[] = {1e-6, 1e-3, 1, 60, 3600};
    const char *unit = split_quantity(node, seconds);
    int found = strings_find(STRINGS(units), unit);
    if (unit && !*unit && *seconds == 0)
        return true;
    if (found < 0 || *seconds * factors[found] > 1e9) {
        error_at(error, node->at, "expected a duration with its unit");
        return error_hint(error, "such as 200ms, 30s, 5min or 2h");
    }
    *seconds *= factors[found];
    return true;
}

bool node_fraction(const struct node *node, double *fraction, struct error *error) {
    if (!string_equal(split_quantity(node, fraction), "%")) {
        error_at(error, node->at, "expected a percentage");
        return error_hint(error, "such as 5%%");
    }
    *fraction /= 100;
    return true;
}

bool node_choice(const struct node *node, string_list choices, const char *what, int *choice,
                 struct error *error) {
    if (!need_scalar(node, error))
        return false;
    for (*choice = 0; (size_t)*choice < choices.count; ++*choice)
        if (strcasecmp(choices.items[*choice], node->text) == 0)
            return true;
    error_at(error, node->at, "unknown %s '%s'", what, node->text);
    return error_suggest(error, node->text, choices);
}
