#include "experiment/yaml/pitfalls.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "experiment/yaml/characters.h"

bool pitfalls_check_scalar(const struct node *node, struct error *error) {
    const struct lookalike *first =
        node->text && !node->is_quoted ? lookalike_at(node->text) : NULL;
    return !first || !strchr(" '\"", *first->plain) ||
           pitfalls_check_characters(node->text, 1, node->at, error);
}

bool pitfalls_check_call(const struct node *node, struct error *error) {
    if (!node->text || node->is_quoted)
        return true;
    int open = 0;
    for (const char *character = node->text; *character; character++)
        open += (*character == '(') - (*character == ')');
    if (open <= 0)
        return true;
    error_at(error, node->at, "'%s' is cut short: inside [] or {}, a comma ends a value",
             node->text);
    return error_hint(error, "put the whole expression in quotes, as in \"%s, ...)\"", node->text);
}

/* Whether `a` ends in a number, and only a comma separates it from a digit at the start of `b`. */
static bool runs_into(const struct node *a, const struct node *b) {
    if (!a->text || !b->text || a->is_quoted || b->is_quoted || a->at.line != b->at.line)
        return false;
    size_t length = strlen(a->text), start = length;
    while (start && (char_in_identifier(a->text[start - 1]) || a->text[start - 1] == '.'))
        start--;
    return b->at.column == a->at.column + length + 1 && isdigit((unsigned char)*b->text) &&
           start < length && strspn(a->text + start, "0123456789.") == length - start;
}

/* Returns the joined number, so that later code refuses it again rather than misreads a part. */
static const struct node *refuse(struct arena *arena, struct text *number, struct location at,
                                 struct errors *errors) {
    const char *text = text_finish(number, arena);
    errors_try(errors, pitfalls_refuse_number(text, at, errors->error));
    return node_scalar(arena, text, at);
}

/* In {count: 1,000}, the tail is a key without a value. */
static void check_map(struct arena *arena, struct node *map, struct errors *errors) {
    struct entry *entries = map->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < map->entries.count;) {
        const struct node *head = entries[i].value, *last = head;
        struct text number = {0};
        entries[kept++] = entries[i++];
        for (; i < map->entries.count && runs_into(last, entries[i].key); last = entries[i++].key)
            text_format(&number, "%s,%s", number.length ? "" : head->text, entries[i].key->text);
        if (number.length)
            entries[kept - 1].value = refuse(arena, &number, head->at, errors);
    }
    map->entries.count = kept;
}

/* The scalar that a list item ends in. In [float: 0,5], the first item is a map. */
static const struct node *last_scalar(const struct node *item) {
    return item->entries.count == 1 ? item->entries.items[0].value : item;
}

static const struct node *refuse_run(struct arena *arena, const struct node *const *run,
                                     size_t count, struct errors *errors) {
    struct text number = {0};
    for (size_t i = 0; i < count; i++)
        text_add_item(&number, ",", last_scalar(run[i])->text);
    const struct node *whole = refuse(arena, &number, last_scalar(*run)->at, errors);
    return (*run)->text ? whole : node_with(arena, *run, (*run)->entries.items[0].key, whole);
}

/* [64,128] is a list of two. Items without spaces between them are one number only if they can be
 * nothing else, or if the list's other commas have spaces after them. */
static void check_list(struct arena *arena, struct node *list, struct errors *errors) {
    const struct node **items = list->items.items;
    size_t count = list->items.count, kept = 0;
    bool is_spaced = false;
    for (size_t i = 1; i < count; i++) {
        const struct node *last = last_scalar(items[i - 1]);
        is_spaced |= last->text && !last->is_quoted && last->at.line == items[i]->at.line &&
                     items[i]->at.column > last->at.column + strlen(last->text) + 1;
    }
    for (size_t start = 0, end; start < count; start = end) {
        bool has_zeros = false, has_threes = true;
        for (end = start + 1; end < count && runs_into(last_scalar(items[end - 1]), items[end]);
             end++) {
            const char *part = items[end]->text ? items[end]->text : "";
            size_t digits = strspn(part, "0123456789");
            has_zeros |= *part == '0' && digits > 1;
            has_threes &= digits == 3;
        }
        bool could_be_one = end - start == 2 || (end - start > 2 && has_threes);
        bool is_one = could_be_one && (has_zeros || is_spaced || !items[start]->text);
        if (is_one)
            items[kept++] = refuse_run(arena, items + start, end - start, errors);
        for (size_t i = start; !is_one && i < end; i++)
            items[kept++] = items[i];
    }
    list->items.count = kept;
}

void pitfalls_check_numbers(struct arena *arena, struct node *node, struct errors *errors) {
    if (node->kind == NODE_MAP)
        check_map(arena, node, errors);
    else
        check_list(arena, node, errors);
}
