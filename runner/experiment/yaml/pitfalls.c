#include "experiment/yaml/pitfalls.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "base/text.h"

static const char DIGITS[] = "0123456789";

/* What kind of look-alike the character is, or NULL. Signs may start a title, as in "– draft –". */
static const char *lookalike_kind(int32_t code, bool counts_signs) {
    const utf8proc_property_t *property = utf8proc_get_property(code);
    bool is_wide = property->decomp_type == UTF8PROC_DECOMP_TYPE_WIDE;
    switch (code < 0x80 ? UTF8PROC_CATEGORY_CN : property->category) {
    case UTF8PROC_CATEGORY_ZS: return "a space";
    case UTF8PROC_CATEGORY_CF: return "an invisible character";
    case UTF8PROC_CATEGORY_PI:
    case UTF8PROC_CATEGORY_PF: return property->bidi_mirrored ? NULL : "a quote"; /* not « or » */
    case UTF8PROC_CATEGORY_PD: return counts_signs ? "a dash" : NULL;
    case UTF8PROC_CATEGORY_SM: return counts_signs ? "a sign" : NULL;
    case UTF8PROC_CATEGORY_PO: return counts_signs && is_wide ? "a sign" : NULL;
    default: return NULL;
    }
}

static bool check_character(const char *text, bool counts_signs, struct location at,
                            struct error *error) {
    int32_t code;
    int size = (int)utf8proc_iterate((const uint8_t *)text, -1, &code);
    const char *kind = lookalike_kind(code, counts_signs);
    if (!kind)
        return true;
    error_at(error, at, "'%.*s' (U+%04X) is %s that is not ASCII", size, text, (unsigned)code,
             kind);
    return error_hint(error, "type the ASCII character in its place, or delete it");
}

bool pitfalls_check_characters(const char *text, size_t size, struct location at,
                               struct error *error) {
    for (size_t i = 0; i < size; at.column += (text[i++] & 0xc0) != 0x80)
        if ((text[i] & 0x80) && !check_character(text + i, true, at, error))
            return false;
    return true;
}

bool pitfalls_check_scalar(const struct node *node, struct error *error) {
    return !node->text || node->is_quoted || check_character(node->text, false, node->at, error);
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

static const char *skip_sign(const char *text) {
    return text + (*text == '-' || *text == '+');
}

bool pitfalls_is_split_number(const char *text) {
    const char *start = skip_sign(text), *end = start + strspn(start, "0123456789.");
    return end > start && *end && strchr(", '", *end) && isdigit((unsigned char)end[1]);
}

/* True for 1,000 and 12,345,678, but not for 0,125 or 1234,567. */
static bool has_thousands(const char *number) {
    size_t first = strspn(number, DIGITS);
    bool fits = first <= 3 && *number != '0' && number[first] != '.';
    for (number += first; *number && strchr(", '", *number);
         number += 1 + strspn(number + 1, DIGITS))
        fits &= strspn(number + 1, DIGITS) == 3;
    return fits;
}

/* Copies `text`, with `mark` in place of each separator between digits. */
static void respell(const char *text, char mark, char *spelled, size_t size) {
    snprintf(spelled, size, "%s", text);
    for (; *spelled; spelled++)
        if (strchr(", '", *spelled) && isdigit((unsigned char)spelled[1]))
            *spelled = mark;
}

bool pitfalls_refuse_number(const char *text, struct location at, struct error *error) {
    const char *comma = strchr(text, ',');
    bool may_be_decimal = comma && comma == strrchr(text, ',') && !strchr(text, '.');
    char whole[48], decimal[sizeof whole];
    respell(text, '_', whole, sizeof whole);
    respell(text, '.', decimal, sizeof decimal);
    error_at(error, at, "'%s' is ambiguous: a number cannot hold a %s", text,
             comma ? "comma" : "space or an apostrophe");
    const char *list = "a list is [1, 2], with a space after each comma";
    if (has_thousands(skip_sign(text)))
        return may_be_decimal ? error_hint(error, "write %s or %s; %s", whole, decimal, list)
                              : error_hint(error, "write %s; %s", whole, list);
    return may_be_decimal ? error_hint(error, "write %s, with a decimal point; %s", decimal, list)
                          : error_hint(error, "numbers look like 1_000_000 or 0.5; %s", list);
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
static const struct node *refuse_joined(struct arena *arena, struct text *number,
                                        struct location at, struct errors *errors) {
    const char *text = text_finish(number, arena);
    errors_try(errors, pitfalls_refuse_number(text, at, errors->error));
    return node_scalar(arena, text, at);
}

/* In {count: 1,000}, the tail is a key without a value. */
void pitfalls_check_map(struct arena *arena, struct node *map, struct errors *errors) {
    struct entry *entries = map->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < map->entries.count;) {
        const struct node *head = entries[i].value, *last = head;
        struct text number = {0};
        entries[kept++] = entries[i++];
        for (; i < map->entries.count && runs_into(last, entries[i].key); last = entries[i++].key)
            text_format(&number, "%s,%s", number.length ? "" : head->text, entries[i].key->text);
        if (number.length)
            entries[kept - 1].value = refuse_joined(arena, &number, head->at, errors);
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
    const struct node *whole = refuse_joined(arena, &number, last_scalar(*run)->at, errors);
    return (*run)->text ? whole : node_with(arena, *run, (*run)->entries.items[0].key, whole);
}

/* [64,128] is a list of two. Items without spaces between them are one number only if they can be
 * nothing else, or if the list's other commas have spaces after them. */
void pitfalls_check_list(struct arena *arena, struct node *list, struct errors *errors) {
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
            size_t digits = strspn(part, DIGITS);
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
