#include "cli/cmd_run.h"

#include "base/file.h"
#include "cli/operands.h"
#include "experiment/fields.h"
#include "host/cpu.h"
#include "report/report.h"
#include "results/folder.h"
#include "supervisor/signals.h"

bool run_options_read(struct invocation *invocation, struct run_options *options,
                      struct error *error) {
    static const char *const shorthands[] = {"--repetitions", "--restarts"};
    struct arena *arena = &invocation->arena;
    string_list backend_flags = invocation_flags(invocation, "--backend");
    *options =
        (struct run_options){invocation_flags(invocation, "--set"),
                             invocation_flag(invocation, "--only"),
                             backend_flags.count ? strings_join(arena, backend_flags, ",") : NULL,
                             invocation_flag(invocation, "--device"),
                             invocation_flag(invocation, "--shard"),
                             .is_stored = false};
    for (size_t i = 0; i < COUNT_OF(shorthands); i++) {
        const struct node *value = invocation_node(invocation, shorthands[i]);
        int64_t count;
        if (value && !node_integer(arena, value, 1, INT32_MAX, &count, error))
            return false;
        if (value)
            strings_format(arena, &options->settings, "%s=%s", shorthands[i] + 2, value->text);
    }
    return true;
}

bool run_limits_read(struct invocation *invocation, struct run_limits *limits,
                     struct error *error) {
    const struct node *jobs_flag = invocation_node(invocation, "--jobs"),
                      *wait_flag = invocation_node(invocation, "--wait-idle");
    int64_t jobs = (int64_t)host_core_count();
    bool ok = !jobs_flag || node_integer(&invocation->arena, jobs_flag, 1, 256, &jobs, error);
    *limits = (struct run_limits){(size_t)jobs, 0};
    return ok && (!wait_flag || node_seconds(wait_flag, &limits->idle_wait_s, error));
}

void run_and_report(const struct invocation *invocation, const struct run_request *request,
                    struct suite *suite) {
    static const enum exit_status statuses[] = {[RUN_REFUSED] = EXIT_BAD_INPUT,
                                                [RUN_NOT_STARTED] = EXIT_NOTHING_MEASURED,
                                                [RUN_FAILED] = EXIT_NOTHING_MEASURED,
                                                [RUN_MET_MISTAKE] = EXIT_BAD_INPUT};
    struct report_options options = {.runs_templates = true,
                                     .is_strict = invocation_flag(invocation, "--strict")};
    struct error error = {0}, later;
    suite_begin(suite, request->path ? request->path : request->folder);
    struct run_result result = run_experiment(request, &error);
    enum exit_status status = EXIT_OK;
    if (result.folder)
        status = report_write(result.folder, options, suite,
                              result.ending == RUN_ENDED ? &error : &later);
    fflush(stdout);
    if (result.saw_busy_device && !request->limits.idle_wait_s)
        fputs("A device was busy. With --wait-idle 10min, a run waits for it.\n", stderr);
    if (result.ending == RUN_FAILED)
        error_record_hint(&error,
                          "what was measured is kept; 'ksweep resume %s' goes on from there",
                          result.folder);
    else if (result.folder && signal_caught())
        fprintf(stderr, "What was measured is kept; 'ksweep resume %s' goes on from there.\n",
                result.folder);
    run_result_release(&result);
    status = result.ending == RUN_ENDED ? status : statuses[result.ending];
    suite_end(suite, signal_caught() ? EXIT_SIGNAL_BASE : status, &error);
}

int exit_status_after_signal(enum exit_status status) {
    if (!signal_caught())
        return (int)status;
    fputs("Interrupted.\n", stderr);
    return EXIT_SIGNAL_BASE + signal_caught();
}

/* In a suite's folder, each experiment gets a folder that is named after it. */
static bool name_members(struct arena *arena, string_list paths, string_list *stems,
                         struct error *error) {
    EACH(path, paths) {
        int other = strings_find(*stems, path_stem(arena, *path));
        if (other >= 0) {
            error_set(error, "%s and %s would share a folder under --out", paths.items[other],
                      *path);
            return error_hint(error, "run them one at a time, or rename one");
        }
        LIST_ADD(arena, *stems, path_stem(arena, *path));
    }
    return true;
}

static bool is_suite(const struct invocation *invocation, string_list paths) {
    return paths.count > 1 || folder_exists(invocation->operands.items[0]);
}

/* Sets `out` to the folder for all results, or to NULL if each experiment has its own in results/.
 */
static bool choose_out(struct invocation *invocation, string_list paths, const char **out,
                       struct error *error) {
    struct arena *arena = &invocation->arena;
    const char *first = invocation->operands.items[0];
    *out = invocation_flag(invocation, "--out");
    if (!*out && invocation_flag(invocation, "--resume"))
        return error_set(error, "--resume needs --out, to know where to look");
    if (!*out && (invocation->operands.count > 1 || !folder_exists(first)))
        return true;
    string_list names = {0};
    if (!name_members(arena, paths, &names, error))
        return false;
    if (!*out)
        *out = results_folder_create(arena, NULL, path_name(path_resolve(arena, first)), error);
    return (*out &&
            (!is_suite(invocation, paths) || operands_list_members(arena, *out, names, error))) ||
           error_blame_machine(error);
}

static int run(struct invocation *invocation, struct error *error) {
    struct arena *arena = &invocation->arena;
    struct run_request request = {.may_resume = invocation_flag(invocation, "--resume"),
                                  .command = invocation->words};
    string_list paths;
    const char *out;
    if (!run_options_read(invocation, &request.options, error) ||
        !run_limits_read(invocation, &request.limits, error) ||
        !operands_find_experiments(arena, invocation->operands, &paths, error) ||
        !choose_out(invocation, paths, &out, error))
        return EXIT_BAD_INPUT;
    bool has_index = is_suite(invocation, paths);
    struct suite suite = {.junit_path = invocation_flag(invocation, "--junit")};
    signals_catch();
    EACH(path, paths) {
        request.path = *path;
        request.folder = out && has_index ? path_join(arena, out, path_stem(arena, *path)) : out;
        fputs(path > paths.items && !signal_caught() ? "\n" : "", stdout);
        if (signal_caught())
            suite_skip(&suite, *path);
        else
            run_and_report(invocation, &request, &suite);
    }
    return exit_status_after_signal(suite_finish(&suite,
                                                 !has_index ? NULL
                                                 : out      ? out
                                                            : "results",
                                                 error));
}

static const struct flag flags[] = {
    {"--out", "DIR", "the results folder, new or empty; by default results/NAME/TIMESTAMP", false},
    SELECTION_FLAGS,
    MEASURE_FLAGS,
    {"--shard", "I/N", "measure only part I of N, for 'ksweep merge' to join", false},
    {"--resume", NULL, "if --out holds the start of this same run, finish that", false},
    LIMIT_FLAGS,
    GATE_FLAGS,
    {0},
};

const struct cli_command run_command = {
    "run", "FILE|DIR...", 1, SIZE_MAX, "Measure experiments, and write a results folder for each",
    flags, run,
};
