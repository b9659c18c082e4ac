#include "experiment/options.h"

#include "experiment/keys.h"
#include "experiment/observe.h"

enum { MAX_LAUNCHES = 1000000, MAX_RESTARTS = 10000 };

const char *const isolation_names[] = {"round", "case"};
const char *const sanitizing_names[] = {"none", "best", "all"};

struct keys {
    struct arena *arena;
    const struct node *root;
    struct error *error;
};

static const struct node *setting(const struct keys *keys, const char *name) {
    return field_get(keys->arena, keys->root, experiment_fields, name);
}

static bool read_count(const struct keys *keys, const char *name, int64_t least, int64_t most,
                       unsigned *count) {
    int64_t integer = 0;
    bool ok = node_integer(keys->arena, setting(keys, name), least, most, &integer, keys->error);
    *count = (unsigned)integer;
    return ok;
}

static bool read_deadline(const struct keys *keys, const char *name, double *seconds) {
    const struct node *node = setting(keys, name);
    return node_seconds(node, seconds, keys->error) &&
           (*seconds > 0 || error_at(keys->error, node->at, "a deadline must be longer than 0"));
}

static bool read_precision(const struct node *node, double *precision, struct error *error) {
    return !node ||
           (node_fraction(node, precision, error) &&
            (*precision > 0 || error_at(error, node->at, "a precision must be above 0%%")));
}

void protocol_read(struct measure_options *measuring, struct arena *arena, const struct node *root,
                   struct errors *errors) {
    struct error *error = errors->error;
    const struct keys *keys = &(struct keys){arena, root, error};
    int isolation = 0, sanitizing = 0;
    int64_t seed = 0;
    errors_try(errors, read_count(keys, "repetitions", 1, MAX_LAUNCHES, &measuring->repetitions));
    errors_try(errors, read_count(keys, "restarts", 1, MAX_RESTARTS, &measuring->restarts));
    errors_try(errors, read_count(keys, "warmup", 0, MAX_LAUNCHES, &measuring->warmup));
    errors_try(errors, node_seconds(setting(keys, "spacing"), &measuring->spacing_s, error));
    errors_try(errors, read_deadline(keys, "timeout", &measuring->timeout_s));
    errors_try(errors, read_deadline(keys, "compile_timeout", &measuring->compile_timeout_s));
    errors_try(errors, read_precision(setting(keys, "precision"), &measuring->precision, error));
    errors_try(errors, node_choice(setting(keys, "isolate"), STRINGS(isolation_names), "isolation",
                                   &isolation, error));
    errors_try(errors, node_choice(setting(keys, "sanitize"), STRINGS(sanitizing_names),
                                   "choice of cases", &sanitizing, error));
    errors_try(errors, node_integer(arena, setting(keys, "seed"), 0, INT64_MAX, &seed, error));
    errors_try(errors, observe_read(arena, setting(keys, "observe"), &measuring->observed, error));
    errors_try(errors, search_read(arena, setting(keys, "search"), &measuring->search, error));
    measuring->isolate_cases = isolation == ISOLATE_CASE;
    measuring->sanitizing = (enum sanitizing)sanitizing;
    measuring->seed = (uint64_t)seed;
}
