#include "analysis/dataset/combine.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char *const added_names[] = {"experiment", "run",     "host",
                                          "commit",     "started", "run.sources"};

/* A user's name gives way to the added columns. */
static const char *joined_name(struct arena *arena, const char *name) {
    return name && strings_find(STRINGS(added_names), name) >= 0
               ? arena_format(arena, "%s_setting", name)
               : name;
}

static struct parameter_column *find_or_add(struct results *all, const char *name) {
    struct parameter_column *found =
        LIST_FIND(each, all->parameters, string_equal(each->name, name));
    if (found)
        return found;
    LIST_ADD(&all->arena, all->parameters, (struct parameter_column){name, .is_hidden = true});
    return &all->parameters.items[all->parameters.count - 1];
}

static void add_parameter(struct results *all, const struct parameter_column *own) {
    struct parameter_column *joined = find_or_add(all, joined_name(&all->arena, own->name));
    joined->axis = joined->axis ? joined->axis : joined_name(&all->arena, own->axis);
    joined->is_hidden &= own->is_hidden;
    joined->has_no_effect |= own->has_no_effect;
    EACH(word, own->words)
        strings_add_once(&all->arena, &joined->words, *word);
}

static value_list added_values(struct arena *arena, const struct results_folder *folder) {
    const struct run_json *run = &folder->run;
    const char *words[] = {
        run->name,   folder->path, run->host,
        run->commit, run->started, arena_format(arena, "%016" PRIx64, run_json_sources_hash(run))};
    value_list values = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_ADD(arena, values, value_word(words[i]));
    return values;
}

/* `run` is an axis only if some experiment has several. */
static void define_columns(folder_pointers runs, struct results *all) {
    for (size_t i = 0; i < PARAMETER_EXPERIMENT; i++)
        add_parameter(all, &runs.items[0]->results.parameters.items[i]);
    for (size_t i = 0; i < COUNT_OF(added_names); i++)
        find_or_add(all, added_names[i])->is_hidden = PARAMETER_EXPERIMENT + i == PARAMETER_SOURCES;
    EACH(run, runs) {
        value_list added = added_values(&all->arena, *run);
        for (size_t i = 0; i < added.count; i++)
            if (added.items[i].kind)
                strings_add_once(&all->arena,
                                 &all->parameters.items[PARAMETER_EXPERIMENT + i].words,
                                 added.items[i].word);
        EACH(parameter, (*run)->results.parameters)
            add_parameter(all, parameter);
        EACH(name, (*run)->results.observed)
            strings_add_once(&all->arena, &all->observed, *name);
    }
    struct parameter_column *experiment = &all->parameters.items[PARAMETER_EXPERIMENT],
                            *run = &all->parameters.items[PARAMETER_RUN];
    experiment->axis = experiment->name;
    run->axis = experiment->words.count < runs.count ? run->name : NULL;
}

static const double *joined_readings(struct results *all, const struct results *own,
                                     const struct row *row) {
    double *readings = arena_new(&all->arena, all->observed.count, sizeof *readings);
    for (size_t i = 0; i < all->observed.count; i++) {
        int position = strings_find(own->observed, all->observed.items[i]);
        readings[i] = position < 0 ? NAN : row_readings(row, STAGE_CONFIRMATION)[position];
    }
    return readings;
}

static void add_rows(struct results *all, const struct results_folder *run, bool shares_problems) {
    const struct results *own = &run->results;
    value_list added = added_values(&all->arena, run);
    index_list positions = {0};
    EACH(parameter, own->parameters) {
        size_t position = (size_t)(find_or_add(all, joined_name(&all->arena, parameter->name)) -
                                   all->parameters.items);
        LIST_ADD(&all->arena, positions, position);
    }
    struct row *first = all->rows.items + all->rows.count;
    EACH(original, own->rows) {
        struct row row = *original;
        struct value *values = arena_new(&all->arena, all->parameters.count, sizeof *values);
        memcpy(values + PARAMETER_EXPERIMENT, added.items, added.count * sizeof *values);
        for (size_t i = 0; i < positions.count; i++)
            values[positions.items[i]] = original->summary.parameters[i];
        row.summary.parameters = values;
        if (!shares_problems)
            row.summary.problem = hash_string(row.summary.problem, run->run.name);
        row.comparison_group = hash_string(row.comparison_group, run->path);
        row.readings[STAGE_SCREENING] = row.readings[STAGE_MEASURING] = NULL;
        row.readings[STAGE_CONFIRMATION] =
            row_readings(original, STAGE_CONFIRMATION) ? joined_readings(all, own, original) : NULL;
        row.baseline = row.baseline ? first + (row.baseline - own->rows.items) : NULL;
        row.restarts.items = memory_new(row.restarts.count, sizeof *row.restarts.items);
        for (size_t i = 0; i < row.restarts.count; i++)
            row.restarts.items[i] = original->restarts.items[i];
        all->rows.items[all->rows.count++] = row;
    }
}

void results_combine(folder_pointers runs, bool shares_problems, struct results_folder *all) {
    struct results *results = &all->results;
    define_columns(runs, results);
    EACH(run, runs)
        results->rows.capacity += (*run)->results.rows.count;
    results->rows.items = memory_new(results->rows.capacity, sizeof *results->rows.items);
    results->is_of_many_runs = true;
    EACH(run, runs) {
        add_rows(results, *run, shares_problems);
        results->has_baseline |= (*run)->results.has_baseline;
    }
    dataset_init(&all->data, results, &all->arena);
    all->data.is_unfinished = LIST_ANY(run, runs, (*run)->data.is_unfinished);
}

uint64_t row_across_runs(const struct results *results, const struct row *row) {
    uint64_t own = row->summary.coordinates ? hash_number(row_target(row), row->summary.problem)
                                            : row->summary.id;
    own = value_hash(own, row->summary.parameters[PARAMETER_EXPERIMENT]);
    return results_group(results, row, own, "cache");
}

row_list rows_of_last_runs(const struct dataset *data, row_list rows, key_list keys) {
    if (!data->results->is_of_many_runs)
        return rows;
    struct hash_index last = {0};
    bool *is_kept = arena_new(data->arena, rows.count, sizeof *is_kept);
    for (size_t i = rows.count; i--;) {
        const struct value *own = rows.items[i]->summary.parameters;
        uint64_t key =
            value_hash(row_across_runs(data->results, rows.items[i]), own[PARAMETER_DEVICE]);
        EACH(column, keys)
            key = value_hash(key, dataset_cell(data, rows.items[i], *column));
        const struct row *latest = rows.items[hash_index_add(&last, key, i)];
        is_kept[i] = value_equal(own[PARAMETER_RUN], latest->summary.parameters[PARAMETER_RUN]);
    }
    hash_index_release(&last);
    return LIST_FILTER(data->arena, row, rows, is_kept[row - rows.items]);
}
