/* The journal's records of a search. */
#include <math.h>

#include "results/records.h"

bool journal_add_search(struct journal *journal, struct search_summary search,
                        struct error *error) {
    return journal_add(journal,
                       json_pack("{ss,ss,sf,sb,sb}", "record", "search", "strategy",
                                 search.strategy, "cases", fmin(search.cases, 1e308), "exact",
                                 search.is_exact, "mixes_problems", search.mixes_problems),
                       error);
}

bool search_record_apply(const json_t *record, struct results *results, struct error *error) {
    const char *strategy = json_get_text(record, "strategy");
    if (!strategy || results->search.strategy || results->rows.count)
        return error_set(error, "the search is repeated, late or incomplete");
    results->search = (struct search_summary){
        arena_string(&results->arena, strategy),
        fmax(json_get_number(record, "cases"), 0),
        json_is_true(json_object_get(record, "exact")),
        .mixes_problems = json_is_true(json_object_get(record, "mixes_problems")),
    };
    return true;
}

bool journal_add_spent(struct journal *journal, double spent_s, struct error *error) {
    return journal_add(journal, json_pack("{ss,sf}", "record", "spent", "seconds", spent_s),
                       error) &&
           journal_flush(journal, error);
}

bool journal_add_finalist(struct journal *journal, uint64_t id, struct error *error) {
    json_t *record = json_pack("{ss}", "record", "finalist");
    record_set_row(record, id);
    return journal_add(journal, record, error);
}

bool journal_add_note(struct journal *journal, const char *note, struct error *error) {
    return journal_add(journal,
                       json_pack("{ss,so}", "record", "note", "text", json_from_text(note)), error);
}

void put_coordinates(json_t *record, const struct coordinates *coordinates) {
    if (!coordinates)
        return;
    json_t *positions = json_array();
    EACH(position, coordinates->positions)
        json_array_append_new(positions, json_integer((json_int_t)*position));
    json_object_set_new(record, "place",
                        json_pack("{sI,sI,so}", "round", (json_int_t)coordinates->round, "space",
                                  (json_int_t)coordinates->space, "positions", positions));
}

const struct coordinates *get_coordinates(const json_t *record, struct arena *arena) {
    const json_t *stored = json_object_get(record, "place"), *position;
    if (!stored)
        return NULL;
    struct coordinates *coordinates = arena_new(arena, 1, sizeof *coordinates);
    coordinates->round = (unsigned)json_integer_value(json_object_get(stored, "round"));
    coordinates->space = (size_t)json_integer_value(json_object_get(stored, "space"));
    size_t index;
    json_array_foreach(json_object_get(stored, "positions"), index, position)
        LIST_ADD(arena, coordinates->positions, (uint64_t)json_integer_value(position));
    return coordinates;
}
