#include "experiment/observe.h"

#include <ctype.h>

#include "base/text.h"
#include "job/counters.h"

static bool refuse(struct arena *arena, const struct node *item, struct error *error) {
    string_list known = {0};
    for (enum counter_id counter_id = 0; counter_id < COUNTER_COUNT; counter_id++)
        LIST_ADD(arena, known, counter_infos[counter_id].name);
    error_at(error, item->at,
             "'%s' is neither a counter's name, a CUDA metric such as dram__bytes_read.sum, nor a "
             "CPU event such as r01c2",
             item->text);
    return error_suggest(error, item->text, known);
}

bool observe_read(struct arena *arena, const struct node *node, string_list *names,
                  struct error *error) {
    const struct node *list = node_as_list(arena, node);
    EACH(item, list->items) {
        if (!(*item)->text)
            return error_at(error, (*item)->at, "expected the name of a counter");
        char *name = arena_string(arena, (*item)->text);
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        if (counter_named(name) == COUNTER_UNKNOWN)
            return refuse(arena, *item, error);
        strings_add_once(arena, names, name);
    }
    return true;
}
