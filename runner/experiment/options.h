/* The measuring keys that are the same for every case. */
#pragma once

#include <stdint.h>

#include "experiment/search.h"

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

void protocol_read(struct measure_options *measuring, struct arena *arena, const struct node *root,
                   struct errors *errors);
