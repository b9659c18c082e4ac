#include "backend/cpu/prototype.h"

#include <ctype.h>
#include <string.h>

#include "base/c_text.h"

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

/* Reads the parameter that runs from `start` to `end`. */
static struct declared_parameter read_parameter(struct arena *arena, const char *start,
                                                const char *end) {
    const char *name = start, *array = NULL;
    int dimensions = 0;
    for (const char *item = start; item < end; item = next_item(item)) {
        if (c_text_is(item, "__attribute__"))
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
    if (c_text_is(start, "void") && *next_item(start) == ')')
        return;
    while (*start && *start != ')') {
        const char *end = start;
        while (*end && *end != ',' && *end != ')')
            end = next_item(end);
        LIST_ADD(arena, *parameters, read_parameter(arena, start, end));
        start = *end == ',' ? next_item(end) : end;
    }
}

bool prototype_find(struct arena *arena, const char *text, const char *function,
                    declared_parameter_list *parameters) {
    for (text = skip_space(text); *text; text = next_item(text)) {
        const char *opening = c_text_is(text, function) ? next_item(text) : "";
        if (*opening == '(' && *next_item(opening) == '{') {
            read_parameters(arena, opening, parameters);
            return true;
        }
    }
    return false;
}

bool prototype_is_old_style(const char *text, const char *function) {
    for (text = skip_space(text); *text; text = next_item(text)) {
        const char *opening = c_text_is(text, function) ? next_item(text) : "";
        const char *after = *opening == '(' ? next_item(opening) : "";
        if (char_in_identifier(*after) && !string_starts(after, "__"))
            return true;
    }
    return false;
}
