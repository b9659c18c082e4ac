/* The shards run a copy of the inputs, so edits made while they are queued do not reach them. */
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/process.h"
#include "cli/cmd_run.h"
#include "experiment/fields.h"
#include "results/folder.h"
#include "results/inputs.h"
#include "results/merge.h"
#include "run/load.h"

enum { DEFAULT_SHARDS = 4 };

struct submission {
    struct invocation *invocation;
    struct loaded_experiment loaded;
    struct run_limits limits;
    int64_t shard_count;
    const char *folder; /* absolute */
};

static bool check_request(struct submission *submission, struct error *error) {
    struct invocation *invocation = submission->invocation;
    struct loaded_experiment *loaded = &submission->loaded;
    const struct node *shards = invocation_node(invocation, "--shards");
    struct run_options options;
    int dashes = strings_find(invocation->words, "--");
    size_t passed = dashes < 0 ? 0 : invocation->words.count - (size_t)dashes - 1;
    if (invocation->operands.count != passed + 1) {
        error_set(error, "'ksweep submit' takes one file");
        return error_hint(error, "options for sbatch go last, after --");
    }
    if (!run_options_read(invocation, &options, error) ||
        !run_limits_read(invocation, &submission->limits, error) ||
        (shards && !node_integer(&invocation->arena, shards, 1, MAX_SHARDS,
                                 &submission->shard_count, error)) ||
        !load_experiment(loaded, invocation->operands.items[0], &options, error) ||
        !loaded_refuse_search(loaded, error) || !load_cases_for_any_device(loaded, error))
        return false;
    if (invocation_flag(invocation, "--print") || process_find(&invocation->arena, "sbatch"))
        return true;
    error_set(error, "sbatch is not installed");
    return error_hint(error, "with another scheduler, use 'run --shard I/N' and 'merge'");
}

/* A shard needs the most threads of any case, and some cores to compile on. */
static size_t cores_for(const struct submission *submission) {
    enum { USUAL_COMPILERS = 4 };
    const struct plan *plan = &submission->loaded.plan;
    size_t cores = invocation_flag(submission->invocation, "--jobs") ? submission->limits.jobs
                                                                     : USUAL_COMPILERS;
    for (size_t index = 0; index < plan->cases.count; index++) {
        struct arena arena = {0};
        struct case_jobs jobs = {0};
        plan_jobs(plan, index, (struct draw){0}, (struct job_folders){.scratch = ""}, &arena, &jobs,
                  &(struct error){0}); /* it was checked before */
        if (jobs.of[SCOPE_CASE])
            EACH(operation, jobs.of[SCOPE_CASE]->operations)
                cores = operation->launch.threads > cores ? operation->launch.threads : cores;
        arena_release(&arena);
    }
    return cores;
}

static const char *job_script(const struct submission *submission, const char *experiment) {
    static const char *const own_flags[] = {"--out", "--shards", "--print"};
    struct invocation *invocation = submission->invocation;
    struct arena *arena = &invocation->arena;
    string_list arguments = {0}, operands = invocation->operands;
    LIST_ADD(arena, arguments, experiment);
    for (size_t i = 0; i < invocation->flag_names.count; i++)
        if (strings_find(STRINGS(own_flags), invocation->flag_names.items[i]) < 0)
            strings_format(arena, &arguments, "%s=%s", invocation->flag_names.items[i],
                           invocation->flag_values.items[i]);
    const char *self = path_resolve(arena, "/proc/self/exe");
    const struct placeholder placeholders[] = {
        {"@KSWEEP@", shell_word(arena, self ? self : "ksweep")},
        {"@FOLDER@", shell_word(arena, submission->folder)},
        {"@NAME@", shell_word(arena, submission->loaded.experiment.name)},
        {"@SHARDS@", arena_format(arena, "%d", (int)submission->shard_count)},
        {"@CORES@", arena_format(arena, "%zu", cores_for(submission))},
        {"@RUN_ARGUMENTS@", shell_words(arena, arguments)},
        {"@SITE_OPTIONS@",
         shell_words(arena, (string_list){operands.items + 1, operands.count - 1, 0})},
        {0},
    };
    return embedded_template_fill(arena, "cli/embedded/" JOB_SCRIPT_NAME, placeholders);
}

static bool run_script(const char *path, struct error *error) {
    const char *const arguments[] = {"bash", path};
    struct text output = {0};
    bool ok = process_run(STRINGS(arguments), NULL, &output);
    fputs(text_string(&output), ok ? stdout : stderr);
    text_release(&output);
    if (ok)
        return true;
    error_set(error, "Slurm did not take the jobs");
    return error_hint(error, "mend the options in %s and run it, or submit anew", path);
}

static bool submit(struct submission *submission, struct error *error) {
    struct arena *arena = &submission->invocation->arena;
    const struct loaded_experiment *loaded = &submission->loaded;
    const char *shards = path_join(arena, submission->folder, SHARDS_NAME);
    const char *path = path_join(arena, shards, JOB_SCRIPT_NAME);
    struct run_json run_json = run_json_empty();
    bool ok = inputs_folder_create(&run_json, &loaded->experiment, loaded->files, shards, error);
    const char *script = job_script(submission, path_join(arena, shards, run_json.path));
    run_json_release(&run_json);
    struct stat status;
    if (!ok || !file_write(path, script, strlen(script), error))
        return false;
    if (stat(path, &status) == 0)
        chmod(path, status.st_mode | S_IXUSR);
    if (!invocation_flag(submission->invocation, "--print"))
        return run_script(path, error);
    fputs(script, stdout);
    return true;
}

static int run(struct invocation *invocation, struct error *error) {
    struct submission submission = {invocation, .shard_count = DEFAULT_SHARDS};
    const char *folder =
        check_request(&submission, error)
            ? results_folder_create(&invocation->arena, invocation_flag(invocation, "--out"),
                                    submission.loaded.experiment.name, error)
            : NULL;
    submission.folder = folder ? path_resolve(&invocation->arena, folder) : NULL;
    int status = !submission.folder           ? EXIT_BAD_INPUT
                 : submit(&submission, error) ? EXIT_OK
                                              : EXIT_NOTHING_MEASURED;
    loaded_release(&submission.loaded);
    return status;
}

static const struct flag flags[] = {
    {"--shards", "N", "how many parts to split the cases into; by default 4", false},
    {"--print", NULL, "prepare the folder, and print the job script instead of running it", false},
    {"--out", "DIR",
     "the results folder, which the nodes must see; by default results/NAME/TIMESTAMP", false},
    SELECTION_FLAGS,
    MEASURE_FLAGS,
    LIMIT_FLAGS,
    {0},
};

const struct cli_command submit_command = {
    "submit",
    "FILE [-- SBATCH_OPTION...]",
    1,
    SIZE_MAX,
    "Run an experiment's shards as a Slurm job array, and merge them",
    flags,
    run,
};
