#include "plan/symbols/template.h"

#include <string.h>

#include "backend/api/backend.h"

/* Reads what follows a dollar sign, and moves past it. */
static struct expr *parse_name(const struct lookup_scope *lookup, const char **text,
                               struct location at, struct error *error) {
    struct arena *arena = lookup->symbols->arena;
    bool is_braced = **text == '{';
    const char *start = *text + is_braced, *end = start;
    while (char_in_identifier(*end) || (is_braced && *end == '.'))
        end++;
    if (end == start || (is_braced && *end != '}')) {
        error_at(error, at, "expected a name after '$'");
        error_hint(error, "write $name or ${name}, and $$ for a dollar sign");
        return NULL;
    }
    *text = end + is_braced;
    struct expr *name = arena_new(arena, 1, sizeof *name);
    *name = (struct expr){EXPR_NAME, at, .name = arena_copy(arena, start, (size_t)(end - start))};
    return lookup_bind(lookup, name, error) ? name : NULL;
}

bool template_parse(const struct lookup_scope *lookup, const struct node *node,
                    struct template *template, struct error *error) {
    struct arena *arena = lookup->symbols->arena;
    *template = (struct template){0};
    if (!node)
        return true;
    struct template parsed = {.at = node->at};
    if (!node->text)
        return error_at(error, node->at, "expected text here");
    for (const char *text = node->text;;) {
        size_t length = strcspn(text, "$");
        bool is_escape = text[length] && text[length + 1] == '$';
        struct template_part part = {arena_copy(arena, text, length + is_escape), NULL};
        struct location at = node->at;
        at.column += (unsigned)(text + length - node->text) + node->is_quoted;
        bool is_last = !text[length];
        text += is_last ? length : length + 1 + is_escape;
        if (!is_last && !is_escape && !(part.name = parse_name(lookup, &text, at, error)))
            return false;
        LIST_ADD(arena, parsed.parts, part);
        if (is_last) {
            *template = parsed;
            return true;
        }
    }
}

void template_mark(const struct template *template, const struct symbols *symbols, bool *set) {
    EACH(part, template->parts)
        symbols_mark_expr(symbols, part->name, set);
}

static const char *fill(struct arena *arena, const struct template *template,
                        struct bindings *bindings, enum backend_id language,
                        void (*print)(struct text *, struct value), struct error *error) {
    if (template->parts.count == 1)
        return template->parts.items[0].text;
    struct text text = {0};
    EACH(part, template->parts) {
        struct value value = {0};
        if (part->name && !bindings_evaluate(bindings, part->name, &value, error)) {
            text_release(&text);
            return NULL;
        }
        if (value.kind == VALUE_WORD && language != BACKEND_COUNT)
            value.word = backend_spell(language, value.word);
        text_add(&text, part->text);
        print(&text, value);
    }
    return text_finish(&text, arena);
}

const char *template_fill(struct arena *arena, const struct template *template,
                          struct bindings *bindings, enum backend_id language,
                          struct error *error) {
    return fill(arena, template, bindings, language, value_print, error);
}

const char *template_fill_flag(struct arena *arena, const struct template *template,
                               struct bindings *bindings, struct error *error) {
    return fill(arena, template, bindings, BACKEND_COUNT, value_print_code, error);
}
