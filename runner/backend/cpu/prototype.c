#include "backend/cpu/prototype.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static const char *skip_space(const char *text) {
    while (isspace((unsigned char)*text) || *text == '#')
        text += *text == '#' ? strcspn(text, "\n") : 1;
    return text;
}

/* Past one identifier, number, literal or character, or a bracket and all up to its partner. */
static const char *skip_item(const char *text) {
    int depth = 0;
    do {
        char first = *text;
        text += first != '\0';
        depth += (first && strchr("([{", first)) - (first && strchr(")]}", first));
        while (char_in_identifier(first) && char_in_identifier(*text))
            text++;
        if (first != '"' && first != '\'')
            continue;
        while (*text && *text != first && *text != '\n')
            text += *text == '\\' && text[1] ? 2 : 1;
        text += *text == first;
    } while (depth > 0 && *text);
    return text;
}

static const char *next_item(const char *text) {
    return skip_space(skip_item(text));
}

static bool is_word(const char *text, const char *word) {
    return string_starts(text, word) && !char_in_identifier(text[strlen(word)]);
}

/* Reads the parameter that runs from `start` to `end`. */
static struct declared_parameter read_parameter(struct arena *arena, const char *start,
                                                const char *end) {
    const char *name = start, *array = NULL;
    int dimensions = 0;
    for (const char *item = start; item < end; item = next_item(item)) {
        if (is_word(item, "__attribute__"))
            item = next_item(item);
        else if (char_in_identifier(*item))
            name = item;
        else if (*item == '[' && !dimensions++)
            array = item;
        else if (*item == '(' && *skip_space(item + 1) == '*') {
            dimensions = 2;
            for (const char *inner = item + 1; *inner && *inner != ')'; inner = next_item(inner))
                name = char_in_identifier(*inner) ? inner : name;
        }
    }
    struct declared_parameter parameter = {
        .name = arena_copy(arena, name, (size_t)(skip_item(name) - name)),
        .declaration = arena_copy(arena, start, (size_t)(end - start)),
    };
    /* A size in brackets may name other parameters, which have no values here. */
    if (dimensions > 1)
        parameter.declaration = arena_format(arena, "void *%s", parameter.name);
    else if (array)
        parameter.declaration =
            arena_format(arena, "%.*s *%s", (int)(name - start), start, parameter.name);
    return parameter;
}

static void read_parameters(struct arena *arena, const char *opening,
                            declared_parameter_list *parameters) {
    const char *start = skip_space(opening + 1);
    if (is_word(start, "void") && *next_item(start) == ')')
        return;
    while (*start && *start != ')') {
        const char *end = start;
        while (*end && *end != ',' && *end != ')')
            end = next_item(end);
        LIST_ADD(arena, *parameters, read_parameter(arena, start, end));
        start = *end == ',' ? next_item(end) : end;
    }
}

/* Where the first declarator of an old definition's `float *a, b[];` starts. */
static const char *first_declarator(const char *item, const declared_parameter_list *names) {
    for (; *item && !strchr("*(;", *item); item = next_item(item))
        EACH(name, *names)
            if (is_word(item, name->name))
                return item;
    return item;
}

/* An old definition lists names, and declares them before its body. The rest are ints. */
static bool read_old_declarations(struct arena *arena, const char *item,
                                  declared_parameter_list *parameters) {
    EACH(parameter, *parameters) {
        if (*next_item(parameter->declaration))
            return false;
        parameter->declaration = arena_format(arena, "int %s", parameter->name);
    }
    while (char_in_identifier(*item) && !is_word(item, "__attribute__") &&
           !is_word(item, "__asm__")) {
        const char *type = item, *start = item = first_declarator(item, parameters);
        int type_length = (int)(start - type);
        for (bool is_last = false; !is_last; start = item = next_item(item)) {
            while (*item && !strchr(",;", *item))
                item = next_item(item);
            is_last = *item != ',';
            const char *text =
                arena_format(arena, "%.*s%.*s", type_length, type, (int)(item - start), start);
            struct declared_parameter declared = read_parameter(arena, text, text + strlen(text));
            EACH(parameter, *parameters)
                if (string_equal(parameter->name, declared.name))
                    *parameter = declared;
        }
    }
    return *item == '{';
}

bool prototype_find(struct arena *arena, const char *text, const char *function,
                    declared_parameter_list *parameters) {
    for (text = skip_space(text); *text; text = next_item(text)) {
        const char *opening = is_word(text, function) ? next_item(text) : "";
        if (*opening != '(')
            continue;
        *parameters = (declared_parameter_list){0};
        read_parameters(arena, opening, parameters);
        if (*next_item(opening) == '{' ||
            read_old_declarations(arena, next_item(opening), parameters))
            return true;
    }
    *parameters = (declared_parameter_list){0};
    return false;
}
