#include "plan/symbols/template.h"

#include "backend/registry.h"
#include "base/template.h"

static struct expr *bind_name(const struct lookup_scope *lookup, const char *text,
                              struct location at, struct error *error) {
    if (!*text) {
        error_at(error, at, "expected a name after '$'");
        error_hint(error, "write $name or ${name}, and $$ for a dollar sign");
        return NULL;
    }
    struct expr *name = arena_new(lookup->symbols->arena, 1, sizeof *name);
    *name = (struct expr){EXPR_NAME, at, .name = text};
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
    template_pieces pieces = template_split(arena, node->text);
    EACH(piece, pieces) {
        struct template_part part = {piece->text, NULL};
        struct location at = node->at;
        at.column += (unsigned)piece->offset + node->is_quoted;
        if (piece->name && !(part.name = bind_name(lookup, piece->name, at, error)))
            return false;
        LIST_ADD(arena, parsed.parts, part);
    }
    *template = parsed;
    return true;
}

void template_mark(const struct template *template, const struct symbols *symbols, bool *set) {
    EACH(part, template->parts)
        symbols_mark_expr(symbols, part->name, set);
}

static const char *fill(struct arena *arena, const struct template *template,
                        struct bindings *bindings, enum language_id language,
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
        if (value.kind == VALUE_WORD && language != LANGUAGE_COUNT)
            value.word = language_spell(languages[language], value.word);
        text_add(&text, part->text);
        print(&text, value);
    }
    return text_finish(&text, arena);
}

const char *template_fill(struct arena *arena, const struct template *template,
                          struct bindings *bindings, enum language_id language,
                          struct error *error) {
    return fill(arena, template, bindings, language, value_print, error);
}

const char *template_fill_flag(struct arena *arena, const struct template *template,
                               struct bindings *bindings, struct error *error) {
    return fill(arena, template, bindings, LANGUAGE_COUNT, value_print_code, error);
}
