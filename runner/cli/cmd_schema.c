#include "base/file.h"
#include "cli/flags.h"
#include "experiment/yaml/scalar.h"
#include "schema/schema.h"

static const struct schema_file {
    const char *name, *file;
    json_t *(*describe)(struct arena *arena);
} subjects[] = {
    {"experiment", "experiment.schema.json", schema_of_experiment},
    {"run", "run.schema.json", schema_of_run},
    {"results", "results.columns.json", schema_of_results},
    {"samples", "samples.columns.json", schema_of_samples},
    {"steps", "steps.columns.json", schema_of_steps},
};

/* Prints the schema if `folder` is NULL. */
static bool write_schema(struct arena *arena, const struct schema_file *subject, const char *folder,
                         struct error *error) {
    struct file_draft draft = {.stream = stdout};
    if (folder && !file_draft_open(&draft, path_join(arena, folder, subject->file), error))
        return false;
    json_t *schema = subject->describe(arena);
    json_dumpf(schema, draft.stream, JSON_INDENT(2));
    json_decref(schema);
    fputc('\n', draft.stream);
    return !folder || file_draft_commit(&draft, error);
}

static int run(struct invocation *invocation, struct error *error) {
    struct arena *arena = &invocation->arena;
    const char *folder = invocation_flag(invocation, "--out");
    string_list names = {0}, asked = invocation->operands;
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        LIST_ADD(arena, names, subjects[i].name);
    int chosen = 0;
    if (asked.count && !node_choice(node_scalar(arena, asked.items[0], (struct location){0}), names,
                                    "schema", &chosen, error))
        return EXIT_BAD_INPUT;
    bool ok = !folder || folder_create(folder, error);
    for (size_t i = 0; ok && i < COUNT_OF(subjects); i++)
        if (i == (size_t)chosen || (folder && !asked.count))
            ok = write_schema(arena, &subjects[i], folder, error);
    return ok ? EXIT_OK : EXIT_NOTHING_MEASURED;
}

static const struct flag flags[] = {
    {"--out", "DIR", "write it there as a file; without a NAME, write all five", false},
    {0},
};

const struct cli_command schema_command = {
    "schema",
    "[NAME]",
    0,
    1,
    "Print a schema: experiment (the default), run, results, samples or steps",
    flags,
    run,
};
