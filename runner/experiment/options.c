#include "experiment/options.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "experiment/keys_and_defaults.h"
#include "job/counters.h"

enum { MAX_LAUNCHES = 1000000, MAX_RESTARTS = 10000, MAX_SEARCHED_CASES = 10000000 };

const char *const isolation_names[] = {"round", "case"};
const char *const sanitizing_names[] = {"none", "best", "all"};
const char *const strategy_names[] = {"random", "local", "model", "all"};

const struct field search_fields[] = {
    {"strategy", NODE_SCALAR, "model", "model, local, random or all", 0},
    {"cases", NODE_SCALAR, NULL, "the most cases to try", 0},
    {"time", NODE_SCALAR, NULL, "how long to search, such as 10min", 0},
    {"from", NODE_SCALAR, NULL, "the results folder of an earlier run to start from", 0},
    {"always", NODE_SCALAR, NULL, "a condition for cases that are measured in any event", 0},
    {"minimize", NODE_SCALAR, NULL, "what the winner has least of, in place of time_us", 0},
    {0},
};

static bool lacks_budget(const struct node *node, struct error *error) {
    error_at(error, node->at, "a search needs a budget of 'cases' or 'time'");
    return error_hint(error, "such as search: {cases: 200}; none sweeps all cases");
}

/* `what` names the duration in errors. */
static bool read_duration(const struct node *node, const char *what, double *seconds,
                          struct error *error) {
    return node_seconds(node, seconds, error) &&
           (*seconds > 0 || error_at(error, node->at, "%s must be longer than 0", what));
}

static bool read_search(struct arena *arena, const struct node *node, struct search_terms *terms,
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
    errors_try(&errors, !time || read_duration(time, "a search's time", &time_s, error));
    errors_try(&errors, cases || time || strategy == STRATEGY_ALL || node->is_incomplete ||
                            lacks_budget(node, error));
    if (!errors.found)
        *terms = (struct search_terms){true, (enum strategy)strategy,
                                       cases ? (size_t)count : SIZE_MAX, time_s};
    return errors_finish(&errors);
}

static bool refuse_counter(struct arena *arena, const struct node *item, struct error *error) {
    string_list known = {0};
    for (enum counter_id counter_id = 0; counter_id < COUNTER_COUNT; counter_id++)
        LIST_ADD(arena, known, counter_infos[counter_id].name);
    error_at(error, item->at,
             "'%s' is neither a counter's name, a CUDA metric such as dram__bytes_read.sum, nor a "
             "CPU event such as r01c2",
             item->text);
    return error_suggest(error, item->text, known);
}

static bool read_observed(struct arena *arena, const struct node *node, string_list *names,
                          struct error *error) {
    const struct node *list = node_as_list(arena, node);
    EACH(item, list->items) {
        if (!(*item)->text)
            return error_at(error, (*item)->at, "expected the name of a counter");
        char *name = arena_string(arena, (*item)->text);
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        if (counter_named(name) == COUNTER_UNKNOWN)
            return refuse_counter(arena, *item, error);
        strings_add_once(arena, names, name);
    }
    return true;
}

struct option_reader {
    struct arena *arena;
    const struct node *root;
    struct error *error;
};

static const struct node *option(const struct option_reader *reader, const char *name) {
    return field_get(reader->arena, reader->root, experiment_fields, name);
}

static bool read_count(const struct option_reader *reader, const char *name, int64_t least,
                       int64_t most, unsigned *count) {
    int64_t integer = 0;
    bool ok =
        node_integer(reader->arena, option(reader, name), least, most, &integer, reader->error);
    *count = (unsigned)integer;
    return ok;
}

static bool read_precision(const struct node *node, double *precision, struct error *error) {
    return !node ||
           (node_fraction(node, precision, error) &&
            (*precision > 0 || error_at(error, node->at, "a precision must be above 0%%")));
}

void measure_options_read(struct measure_options *measuring, struct arena *arena,
                          const struct node *root, struct errors *errors) {
    struct error *error = errors->error;
    const struct option_reader *reader = &(struct option_reader){arena, root, error};
    int isolation = 0, sanitizing = 0;
    int64_t seed = 0;
    errors_try(errors, read_count(reader, "repetitions", 1, MAX_LAUNCHES, &measuring->repetitions));
    errors_try(errors, read_count(reader, "restarts", 1, MAX_RESTARTS, &measuring->restarts));
    errors_try(errors, read_count(reader, "warmup", 0, MAX_LAUNCHES, &measuring->warmup));
    errors_try(errors, node_seconds(option(reader, "spacing"), &measuring->spacing_s, error));
    errors_try(errors, read_duration(option(reader, "timeout"), "a deadline", &measuring->timeout_s,
                                     error));
    errors_try(errors, read_duration(option(reader, "compile_timeout"), "a deadline",
                                     &measuring->compile_timeout_s, error));
    errors_try(errors, read_precision(option(reader, "precision"), &measuring->precision, error));
    errors_try(errors, node_choice(option(reader, "isolate"), STRINGS(isolation_names), "isolation",
                                   &isolation, error));
    errors_try(errors, node_choice(option(reader, "sanitize"), STRINGS(sanitizing_names),
                                   "choice of cases", &sanitizing, error));
    errors_try(errors, node_integer(arena, option(reader, "seed"), 0, INT64_MAX, &seed, error));
    errors_try(errors,
               read_observed(arena, option(reader, "observe"), &measuring->observed, error));
    errors_try(errors, read_search(arena, option(reader, "search"), &measuring->search, error));
    measuring->isolate_cases = isolation == ISOLATE_CASE;
    measuring->sanitizing = (enum sanitizing)sanitizing;
    measuring->seed = (uint64_t)seed;
}
