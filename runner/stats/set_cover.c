#include "stats/set_cover.h"

#include <string.h>

enum { MAX_EFFORT = 200000000 };

struct cover_search {
    const index_list *needs;
    size_t need_count, option_count;
    bool *trial, *best;
    size_t best_count;
    size_t effort; /* options looked at */
};

/* The unmet need with the fewest options, or NULL. */
static const index_list *hardest_need(struct cover_search *search) {
    const index_list *hardest = NULL;
    for (const index_list *need = search->needs; need < search->needs + search->need_count;
         need++) {
        search->effort += need->count;
        if ((!hardest || need->count < hardest->count) &&
            !LIST_ANY(option, *need, search->trial[*option]))
            hardest = need;
    }
    return hardest;
}

/* Again and again, takes the option that meets most unmet needs. */
static void choose_greedily(struct cover_search *search) {
    size_t *gains = memory_new(search->option_count, sizeof *gains);
    for (size_t most = 1; most; search->best_count += most > 0) {
        size_t choice = most = 0;
        memset(gains, 0, search->option_count * sizeof *gains);
        for (size_t i = 0; i < search->need_count; i++)
            if (!LIST_ANY(option, search->needs[i], search->best[*option]))
                EACH(option, search->needs[i])
                    if (++gains[*option] > most)
                        most = gains[choice = *option];
        search->best[choice] |= most > 0;
    }
    free(gains);
}

static void branch(struct cover_search *search, size_t count) {
    const index_list *need = hardest_need(search);
    if (!need) {
        memcpy(search->best, search->trial, search->option_count * sizeof *search->best);
        search->best_count = count;
        return;
    }
    EACH(option, *need) {
        if (count + 1 >= search->best_count || search->effort > MAX_EFFORT)
            return;
        search->trial[*option] = true;
        branch(search, count + 1);
        search->trial[*option] = false;
    }
}

bool set_cover(const index_list *needs, size_t need_count, size_t option_count, bool *is_chosen) {
    if (!need_count)
        return true;
    struct cover_search search = {needs, need_count, option_count,
                                  memory_new(option_count, sizeof(bool)), .best = is_chosen};
    size_t forced = 0;
    for (size_t i = 0; i < need_count; i++)
        if (needs[i].count == 1 && !is_chosen[needs[i].items[0]]) {
            is_chosen[needs[i].items[0]] = search.trial[needs[i].items[0]] = true;
            search.best_count = ++forced;
        }
    choose_greedily(&search);
    branch(&search, forced);
    free(search.trial);
    return search.effort <= MAX_EFFORT;
}
