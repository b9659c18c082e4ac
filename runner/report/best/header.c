/* The winners as a C header. */
#include <ctype.h>
#include <string.h>

#include "report/best/best.h"

/* A setting, with its value in each recipe. A value is none where a recipe lacks the setting. */
struct header_column {
    const char *name;
    bool is_define; /* its macro has the name and the spelling that the kernel saw */
    struct value *values;
};

typedef LIST(struct header_column) header_columns;

static const char *identifier(struct arena *arena, const char *text, int (*change_case)(int)) {
    struct text name = {0};
    text_add(&name, isalpha((unsigned char)*text) ? "" : "k");
    for (; *text; text++)
        text_add_char(&name, (char)(char_in_identifier(*text) ? change_case(*text) : '_'));
    return text_finish(&name, arena);
}

static int as_written(int character) {
    return character;
}

static const char *string_literal(struct arena *arena, const char *text) {
    struct text literal = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        text_format(&literal, isprint(*at) && !strchr("\"\\?", *at) ? "%c" : "\\%03o", *at);
    return arena_format(arena, "\"%s\"", text_finish(&literal, arena));
}

static void add_value(const struct best *best, header_columns *columns, size_t position,
                      struct setting setting, bool is_define) {
    struct arena *arena = best->data->arena;
    struct header_column *column = LIST_FIND(
        each, *columns, each->is_define == is_define && string_equal(each->name, setting.name));
    if (!setting.value.kind)
        return;
    if (!column) {
        LIST_ADD(
            arena, *columns,
            (struct header_column){setting.name, is_define,
                                   arena_new(arena, best->recipes.count, sizeof(struct value))});
        column = &columns->items[columns->count - 1];
    }
    column->values[position] = setting.value;
}

static header_columns columns_of_recipes(const struct best *best) {
    const struct dataset *data = best->data;
    header_columns columns = {0};
    for (size_t i = 0; i < best->recipes.count; i++) {
        const struct recipe *recipe = &best->recipes.items[i];
        for (enum setting_kind kind = 0; kind < SETTING_KIND_COUNT; kind++)
            EACH(setting, recipe->settings[kind])
                add_value(best, &columns, i, *setting, kind == SETTING_DEFINE);
        key_list keys = dataset_variant_key(data);
        LIST_ADD_ALL(data->arena, keys, best->winners.problem_axes);
        EACH(key, keys)
            if (!(*key)->parameter->is_define)
                add_value(
                    best, &columns, i,
                    (struct setting){(*key)->name, dataset_cell(data, recipe->winner.row, *key)},
                    false);
        add_value(best, &columns, i, (struct setting){"kernel", value_word(recipe->program.kernel)},
                  false);
    }
    return columns;
}

static bool is_constant(const struct best *best, const struct header_column *column) {
    for (size_t i = 1; i < best->recipes.count; i++)
        if (!value_equal(column->values[i], column->values[0]))
            return false;
    return true;
}

/* The kind of value that can hold all of a column's. */
static enum value_kind kind_of(const struct best *best, const struct header_column *column) {
    enum value_kind kind = VALUE_INTEGER;
    for (const struct value *value = column->values; value < column->values + best->recipes.count;
         value++) {
        if (value->kind == VALUE_WORD)
            return VALUE_WORD;
        if (value->kind == VALUE_REAL || value->is_floating)
            kind = VALUE_REAL;
        else if (value->kind == VALUE_UNSIGNED && kind != VALUE_REAL)
            kind = VALUE_UNSIGNED;
    }
    return kind;
}

/* A member's name ends in an underscore if it is a keyword of C or C++. */
static const char *member_name(struct arena *arena, const char *name) {
    static const char keywords[] =
        "auto bool break case char class const default delete do double else enum extern float for "
        "if inline int long new operator private public register restrict return short "
        "signed static struct switch template this union unsigned void volatile while";
    bool is_keyword = strings_find(string_split(arena, keywords, " "), name) >= 0;
    return arena_format(arena, "%s%s", identifier(arena, name, as_written), is_keyword ? "_" : "");
}

static void print_table(const struct best *best, header_columns columns, FILE *stream) {
    static const char *const types[] = {[VALUE_INTEGER] = "long long ",
                                        [VALUE_REAL] = "double ",
                                        [VALUE_WORD] = "const char *",
                                        [VALUE_UNSIGNED] = "unsigned long long "};
    struct arena *arena = best->data->arena;
    const char *name = identifier(arena, best->name, tolower);
    fprintf(stream,
            "/* What differs between the winners. A setting that one lacks is 0. */\n"
            "#define %s_BEST_COUNT %zu\nstatic const struct %s_configuration {\n",
            identifier(arena, best->name, toupper), best->recipes.count, name);
    EACH(column, columns)
        fprintf(stream, "    %s%s;\n", types[kind_of(best, column)],
                member_name(arena, column->name));
    fprintf(stream, "} %s_best[] = {\n", name);
    for (size_t i = 0; i < best->recipes.count; i++) {
        string_list cells = {0};
        EACH(column, columns) {
            struct value value = column->values[i];
            const char *code = value.kind ? value_as_code(arena, value) : "0";
            LIST_ADD(arena, cells,
                     value.kind && kind_of(best, column) == VALUE_WORD ? string_literal(arena, code)
                                                                       : code);
        }
        fprintf(stream, "    {%s},\n", strings_join(arena, cells, ", "));
    }
    fputs("};\n", stream);
}

void best_print_header(const struct best *best, FILE *stream) {
    struct arena *arena = best->data->arena;
    const char *prefix = identifier(arena, best->name, toupper);
    header_columns columns = columns_of_recipes(best);
    fprintf(stream,
            "/* Written by 'ksweep best': the fastest cases of %s. */\n#ifndef %s_BEST_H\n#define "
            "%s_BEST_H\n\n",
            identifier(arena, best->name, as_written), prefix, prefix);
    EACH(column, columns) {
        struct value value = column->values[0];
        if (!is_constant(best, column))
            continue;
        const char *code = value_as_code(arena, value);
        if (column->is_define)
            fprintf(stream, "#define %s %s\n", column->name, code);
        else
            fprintf(stream, "#define %s_%s %s\n", prefix, identifier(arena, column->name, toupper),
                    value.kind == VALUE_WORD ? string_literal(arena, code) : code);
    }
    LIST_KEEP(column, columns, !is_constant(best, column));
    if (columns.count)
        print_table(best, columns, stream);
    fputs("\n#endif\n", stream);
}
