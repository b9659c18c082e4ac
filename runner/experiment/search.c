#include "experiment/search.h"

#include <math.h>
#include <strings.h>

enum { MAX_SEARCHED_CASES = 10000000 };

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

static bool read_time(const struct node *node, double *time_s, struct error *error) {
    return node_seconds(node, time_s, error) &&
           (*time_s > 0 || error_at(error, node->at, "a search's time must be longer than 0"));
}

bool search_read(struct arena *arena, const struct node *node, struct search_terms *terms,
                 struct error *error) {
    *terms = (struct search_terms){.cases = SIZE_MAX, .time_s = INFINITY};
    if (!node || node->kind != NODE_MAP)
        return !node || !strcasecmp(node->text, "none") || lacks_budget(node, error);
    struct errors errors = {.error = error};
    node = fields_sift(arena, node, search_fields, "a search", 0, &errors);
    const struct node *cases = node_get(node, "cases"), *time = node_get(node, "time");
    int strategy = 0;
    int64_t count = 0;
    double time_s = INFINITY;
    errors_try(&errors, node_choice(field_get(arena, node, search_fields, "strategy"),
                                    STRINGS(strategy_names), "strategy", &strategy, error));
    errors_try(&errors, !cases || node_integer(arena, cases, 1, MAX_SEARCHED_CASES, &count, error));
    errors_try(&errors, !time || read_time(time, &time_s, error));
    errors_try(&errors, cases || time || node->loss || lacks_budget(node, error));
    if (!errors.found)
        *terms = (struct search_terms){true, (enum strategy)strategy,
                                       cases ? (size_t)count : SIZE_MAX, time_s};
    return errors_finish(&errors);
}
