#include "targets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/dataset/folder.h"
#include "analysis/published/table.h"
#include "job/npy.h"
#include "plan/cases/iterator.h"
#include "report/report.h"
#include "run/load.h"

#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition))

/* More cases take longer and reach no other code. */
enum { MAX_COMBINATIONS_PLANNED = 60 };

static char scratch[] = "/tmp/ksweep-fuzz-XXXXXX";

static _Noreturn void broken(const char *rule) {
    fprintf(stderr, "this does not hold: %s\n", rule);
    abort();
}

static void store(const char *path, struct file_view input) {
    struct error error;
    unlink(path);
    REQUIRE(file_write(path, input.bytes, input.size, &error));
}

/* A refusal names its cause, and can be shown. */
static void require_cause(bool ok, const struct error *error) {
    REQUIRE(ok || *error->message);
    if (!ok)
        error_print(error, stdout);
}

static bool is_small(struct plan *plan) {
    uint64_t left = MAX_COMBINATIONS_PLANNED;
    EACH(target, plan->targets) {
        struct case_iterator iterator = {0};
        struct error ignored;
        if (left &&
            case_iterator_init(&iterator, *target, plan_device_set(plan, 0), plan->only, &ignored))
            case_iterator_run(&iterator, (struct iterate_options){ITERATE_IN_ORDER, .effort = left},
                              &ignored);
        left -= iterator.ends.count < left ? iterator.ends.count : left;
        case_iterator_release(&iterator);
    }
    return left > 0;
}

/* Once a plan is accepted, each of its cases has jobs and a description. */
static bool expand(struct loaded_experiment *loaded, struct error *error) {
    struct plan *plan = &loaded->plan;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (!load_stand_in(loaded, backend, "sm_90", error))
            return false;
    if (!is_small(plan))
        return true;
    if (!load_cases(loaded, error))
        return false;
    for (size_t index = 0; index < plan->cases.count; index++) {
        struct case_jobs jobs;
        struct case_summary summary;
        REQUIRE(plan_jobs(plan, index, (struct draw){0}, (struct job_folders){.scratch = ""},
                          &loaded->arena, &jobs, error));
        REQUIRE(plan_describe(plan, index, &loaded->arena, &summary, error));
    }
    return true;
}

static void feed_experiment(struct file_view input) {
    const char *path = "experiments/input.yaml";
    struct loaded_experiment loaded = {0};
    struct error error = {0};
    store(path, input);
    require_cause(load_experiment(&loaded, path, &(struct run_options){0}, &error) &&
                      expand(&loaded, &error),
                  &error);
    loaded_release(&loaded);
}

static bool read_name(void *values, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    *value = ((const struct value *)values)[name->slot];
    return true;
}

/* A number is finite, and reads back from its printed form. */
static void feed_expression(struct file_view input) {
    static const char *const layouts[] = {"rows", "columns"};
    struct expr_name known[] = {
        {.name = "n"}, {.name = "x"}, {"w", STRINGS(layouts)}, {.name = "z"}};
    struct value values[] = {value_integer(10), value_number(0.3), value_word("rows"), {0}};
    struct expr_names names = {.names = {known, COUNT_OF(known), 0}};
    struct arena arena = {0};
    struct error error = {0};
    struct origin origin = {"input", .text = arena_copy(&arena, input.bytes, input.size)};
    struct location at = {&origin, 1, 1};
    struct expr *expr = expr_parse(&arena, origin.text, at, &error);
    struct value value, again;
    bool ok = expr && expr_bind(expr, &names, &error) &&
              expr_evaluate(expr, &(struct expr_values){read_name, values}, &value, &error);
    require_cause(ok, &error);
    if (ok && value_is_number(value) && value_real(value) > -0x1p63) {
        REQUIRE(isfinite(value_real(value)));
        REQUIRE(expr_constant(&arena, value_string(&arena, value), at, &again, &error));
        REQUIRE(fabs(value_real(again) - value_real(value)) <= 1e-15 * fabs(value_real(value)));
    }
    arena_release(&arena);
}

/* Every row that will be judged has a finite figure above 0. */
static void feed_table(struct file_view input) {
    struct parameter_column settings[] = {
        {.name = "variant"}, {.name = "backend"}, {.name = "device"}, {.name = "n"},
        {.name = "N"},       {.name = "memory"},  {.name = "side"},   {.name = "block"}};
    struct results results = {.parameters = {settings, COUNT_OF(settings), 0}};
    struct arena arena = {0};
    struct error error = {0};
    struct dataset data;
    struct published_table table;
    store("table.csv", input);
    dataset_init(&data, &results, &arena);
    bool ok = published_table_read(&data, "table.csv", &(struct table_format){0}, input.size % 2,
                                   &table, &error);
    require_cause(ok, &error);
    EACH(row, table.rows)
        REQUIRE(row->excluded || (row->figure > 0 && isfinite(row->figure)));
    arena_release(&arena);
}

static size_t sum_of(struct file_view view, size_t from) {
    size_t sum = 0;
    for (size_t i = from; i < view.size; i++)
        sum += view.bytes[i];
    return sum;
}

/* The elements fill the file, and arranging them only moves bytes. */
static void feed_npy(struct file_view input) {
    struct npy_header header;
    struct error error = {0};
    struct file_view view;
    bool ok = npy_read_header(input, &header, &error);
    require_cause(ok, &error);
    if (!ok)
        return;
    REQUIRE(header.offset + header.count * header.element_size == input.size);
    store("data.npy", input);
    REQUIRE(file_view_init(&view, "data.npy", &error) && npy_arrange(&view, &error));
    REQUIRE(sum_of(view, header.offset) == sum_of(input, header.offset));
    file_view_release(&view);
}

/* A time is finite, not negative, and within its interval. The report is written too, but not
 * drawn. */
static void feed_journal(struct file_view input) {
    struct results_folder folder;
    struct error error = {0};
    store("run/journal.jsonl", input);
    bool ok = results_folder_init(&folder, "run", &error);
    for (size_t i = 0; ok && i < folder.results.rows.count; i++) {
        struct estimate time = folder.results.rows.items[i].time;
        REQUIRE(status_has_times(folder.results.rows.items[i].status) || isnan(time.value));
        REQUIRE(!(time.value < 0 || isinf(time.value)));
        REQUIRE(!(time.low > time.value || time.high < time.value));
    }
    results_folder_release(&folder);
    require_cause(ok && report_write("run", (struct report_options){0}, NULL, &error) !=
                            EXIT_BAD_INPUT,
                  &error);
    folder_remove("run/figures");
}

const struct fuzz_target targets[] = {
    {"experiment", feed_experiment}, {"expression", feed_expression},
    {"table", feed_table},           {"npy", feed_npy},
    {"journal", feed_journal},       {0},
};

static void link_entries(struct arena *arena, const char *from, const char *to) {
    struct error error;
    string_list names = folder_list(arena, from);
    from = path_resolve(arena, from);
    to = path_join(arena, scratch, to);
    REQUIRE(from && folder_create(to, &error));
    EACH(name, names)
        if (!string_ends(*name, ".yaml") || string_ends(to, "inputs"))
            REQUIRE(symlink(path_join(arena, from, *name), path_join(arena, to, *name)) == 0);
}

static void remove_scratch(void) {
    folder_remove(scratch);
}

/* The paths in the shipped experiments and in tests/cases/ all lead somewhere from experiments/. */
void targets_prepare(void) {
    struct arena arena = {0};
    struct error error;
    REQUIRE(mkdtemp(scratch) && atexit(remove_scratch) == 0);
    link_entries(&arena, "kernels", "kernels");
    link_entries(&arena, "experiments", "experiments");
    link_entries(&arena, "tests/cases", "experiments");
    link_entries(&arena, "tests/fuzz/run/inputs", "run/inputs");
    REQUIRE(
        file_copy("tests/fuzz/run/run.json", path_join(&arena, scratch, "run/run.json"), &error));
    REQUIRE(chdir(scratch) == 0 && setenv("PATH", scratch, 1) == 0); /* which has no gnuplot */
    arena_release(&arena);
}
