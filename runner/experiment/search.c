#include "experiment/search.h"

#include <math.h>
#include <strings.h>

enum { MOST_SEARCHED_CASES = 10000000 };

const char *const strategy_names[] = {"random", "local"};

const struct field search_fields[] = {
    {"strategy", NODE_SCALAR, "local", "random or local", 0},
    {"cases", NODE_SCALAR, NULL, "the most cases to try", 0},
    {"time", NODE_SCALAR, NULL, "how long to search, such as 10min", 0},
    {0},
};

static bool lacks_budget(const struct node *node, struct error *error) {
    error_at(error, node->at, "a search needs a budget of 'cases' or 'time'");
    return error_hint(error,
                      "such as search: {strategy: local, cases: 200}; none sweeps all cases");
}

bool search_read(struct arena *arena, const struct node *node, struct search_terms *terms,
                 struct error *error) {
    *terms = (struct search_terms){.cases = SIZE_MAX, .time_s = INFINITY};
    if (!node || node->kind != NODE_MAP)
        return !node || !strcasecmp(node->text, "none") || lacks_budget(node, error);
    const struct node *cases = node_get(node, "cases"), *time = node_get(node, "time");
    int strategy = 0;
    int64_t count = 0;
    if (!fields_check(node, search_fields, "a search", 0, error) ||
        !node_choice(field_get(arena, node, search_fields, "strategy"), STRINGS(strategy_names),
                     "strategy", &strategy, error) ||
        (cases && !node_integer(arena, cases, 1, MOST_SEARCHED_CASES, &count, error)) ||
        (time && !node_seconds(time, &terms->time_s, error)))
        return false;
    if (time && terms->time_s <= 0)
        return error_at(error, time->at, "a search's time must be longer than 0");
    *terms = (struct search_terms){true, (enum strategy)strategy, cases ? (size_t)count : SIZE_MAX,
                                   terms->time_s};
    return cases || time || lacks_budget(node, error);
}
