#include "results/search.h"

const char *search_size_text(struct arena *arena, const struct search_summary *search) {
    if (!search->cases)
        return "an unknown number of cases";
    if (search->is_exact)
        return arena_format(arena, "%.0f case%s", search->cases, search->cases > 1 ? "s" : "");
    return arena_format(arena, "about %g cases", search->cases);
}
