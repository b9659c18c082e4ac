#include "plan/inputs/flags.h"

#include <ctype.h>
#include <string.h>

static const char BLANKS[] = " \t\n";

static bool starts_with_joining_option(const char *flag) {
    return flag[0] == '-' && flag[1] && strchr("ILDUl", flag[1]);
}

/* Whether the next argument is this one's value, whatever it looks like. */
static bool takes_value(const char *flag) {
    static const char *const options[] = {"-I",       "-L",       "-D",      "-U",        "-l",
                                          "-include", "-isystem", "-iquote", "-idirafter"};
    bool passes_on = string_starts(flag, "-X") || string_ends(flag, "-options");
    return strings_find(STRINGS(options), flag) >= 0 || (passes_on && !strchr(flag, '='));
}

/* A blank ends a flag if an option follows it, or if the flag has no value of its own. */
static size_t flag_length(const char *text) {
    size_t word = strcspn(text, BLANKS);
    if (*text == '-' && strcspn(text, "=/,") >= word &&
        (word == 2 || !starts_with_joining_option(text)))
        return word;
    bool is_quoted = false;
    const char *end = text;
    for (; *end; end++) {
        const char *next = end + strspn(end, BLANKS);
        is_quoted ^= *end == '"';
        if (next > end && !is_quoted &&
            (!*next || (*next == '-' && (next[1] == '-' || isalpha((unsigned char)next[1])))))
            break;
    }
    return (size_t)(end - text);
}

struct arranging {
    struct arena *arena;
    string_list flags;
    const char *option; /* an option whose value is the next item */
};

static void add(struct arranging *arranging, const char *word) {
    const char *option = arranging->option;
    bool waits = !option && takes_value(word);
    arranging->option = waits ? word : NULL;
    if (waits || !*word)
        return;
    if (option && starts_with_joining_option(option))
        word = arena_format(arranging->arena, "%s%s", option, word);
    else if (option)
        LIST_ADD(arranging->arena, arranging->flags, option);
    LIST_ADD(arranging->arena, arranging->flags, word);
}

string_list flags_arrange(struct arena *arena, string_list items) {
    struct arranging arranging = {.arena = arena};
    EACH(item, items) {
        if (arranging.option) {
            add(&arranging, *item);
            continue;
        }
        for (const char *text = *item; *(text += strspn(text, BLANKS)); text += flag_length(text))
            add(&arranging, arena_copy(arena, text, flag_length(text)));
    }
    if (arranging.option) /* the compiler reports its missing value */
        LIST_ADD(arena, arranging.flags, arranging.option);
    return arranging.flags;
}

string_list flags_arrange_libs(struct arena *arena, string_list items) {
    string_list flags = flags_arrange(arena, items), libs = {0};
    EACH(flag, flags) {
        string_list names = string_split(arena, *flag, strpbrk(*flag, "/.") ? "" : BLANKS);
        EACH(name, names)
            LIST_ADD(arena, libs, *name);
    }
    return libs;
}
