/* The top-level keys that say how all cases are measured: repetitions, `observe`, `search` and so
 * on. */
#pragma once

#include "experiment/fields.h"

enum strategy { STRATEGY_RANDOM, STRATEGY_LOCAL, STRATEGY_MODEL, STRATEGY_ALL, STRATEGY_COUNT };
extern const char *const strategy_names[STRATEGY_COUNT];

/* The `search` key. The search ends when either of its budgets runs out. */
struct search_terms {
    bool is_on;
    enum strategy strategy;
    size_t cases;  /* SIZE_MAX if only time counts */
    double time_s; /* infinite if only the number of cases counts */
};

extern const struct field search_fields[];

enum isolation { ISOLATE_ROUND, ISOLATE_CASE, ISOLATION_COUNT };
extern const char *const isolation_names[ISOLATION_COUNT];

enum sanitizing { SANITIZE_NONE, SANITIZE_BEST, SANITIZE_ALL, SANITIZING_COUNT };
extern const char *const sanitizing_names[SANITIZING_COUNT];

struct measure_options {
    unsigned repetitions, restarts, warmup;
    double spacing_s, timeout_s, compile_timeout_s;
    double precision; /* a fraction, or 0 for none */
    bool isolate_cases;
    enum sanitizing sanitizing;
    uint64_t seed;
    string_list observed;
    struct search_terms search;
};

void measure_options_read(struct measure_options *measuring, struct arena *arena,
                          const struct node *root, struct errors *errors);
