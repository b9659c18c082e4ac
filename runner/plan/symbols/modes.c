#include "plan/symbols/modes.h"

#include "backend/api/backend.h"

string_list mode_words(struct arena *arena, const char *key) {
    static const char *const flags[] = {"true", "false"};
    string_list words = {0};
    if (string_equal(key, "backend"))
        return backend_names(arena);
    if (string_equal(key, "cache"))
        return STRINGS(cache_names);
    if (string_equal(key, "compile_cache"))
        return STRINGS(flags);
    if (string_equal(key, "timer"))
        for (enum timer timer = 0; timer < TIMER_CUPTI; timer++)
            LIST_ADD(arena, words, timer_names[timer]);
    if (string_equal(key, "placement")) {
        for (enum placement placement = 0; placement < PLACEMENT_COUNT; placement++)
            LIST_ADD(arena, words, placement_names[placement]);
        LIST_ADD(arena, words, "local");
    }
    return words;
}
