#include "results/shard.h"

#include <ctype.h>
#include <stdlib.h>

enum { COMMONS_PER_BACKEND = 3 };

bool shard_parse(const char *text, struct shard *shard, struct error *error) {
    *shard = (struct shard){0};
    if (!text)
        return true;
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    unsigned long count = *end == '/' && isdigit(end[1]) ? strtoul(end + 1, &end, 10) : 0;
    if (!*end && number >= 1 && number <= count && count <= MAX_SHARDS) {
        *shard = (struct shard){(unsigned)number, .count = (unsigned)count};
        return true;
    }
    error_set(error, "--shard %s: expected I/N, with I from 1 to N and N up to %d", text,
              MAX_SHARDS);
    return error_hint(error, "such as --shard 2/8");
}

static struct shard_common common_of(const struct case_summary *summary) {
    return (struct shard_common){value_hash(0, summary->parameters[PARAMETER_BACKEND]),
                                 hash_number(1, row_case(summary->id))};
}

/* The common cases of a backend are those with the lowest hashes. */
void shard_consider(struct shard *shard, const struct case_summary *summary, struct arena *arena) {
    struct shard_common candidate = common_of(summary), *highest = NULL;
    size_t count = 0;
    EACH(common, shard->commons) {
        if (common->backend != candidate.backend)
            continue;
        if (common->draw == candidate.draw)
            return;
        highest = !highest || common->draw > highest->draw ? common : highest;
        count++;
    }
    if (count < COMMONS_PER_BACKEND)
        LIST_ADD(arena, shard->commons, candidate);
    else if (candidate.draw < highest->draw)
        *highest = candidate;
}

enum shard_role shard_role_of(const struct shard *shard, const struct case_summary *summary) {
    if (!shard->count || row_case(summary->id) % shard->count + 1 == shard->number)
        return SHARD_ROLE_OWN;
    bool is_common = LIST_ANY(common, shard->commons, common->draw == common_of(summary).draw);
    return is_common ? SHARD_ROLE_COMMON : SHARD_ROLE_ELSEWHERE;
}

struct results shard_view(const struct results *results, struct arena *arena) {
    static const double VERY_SLOW_US = 1e30;
    struct results view = *results;
    view.rows.items = arena_new(arena, results->rows.count, sizeof(struct row));
    for (size_t i = 0; i < results->rows.count; i++) {
        struct row *row = &view.rows.items[i];
        *row = results->rows.items[i];
        if (row->summary.shard_role == SHARD_ROLE_OWN)
            continue;
        row->status = STATUS_OK;
        row->rank_us = VERY_SLOW_US;
        row->time = (struct estimate){VERY_SLOW_US, VERY_SLOW_US, VERY_SLOW_US};
    }
    return view;
}
