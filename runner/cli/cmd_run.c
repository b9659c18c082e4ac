#include "cli/cmd_run.h"

#include <string.h>

#include "base/file.h"
#include "experiment/fields.h"
#include "host/cpu.h"
#include "report/report.h"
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

enum exit_status run_and_report(const struct run_request *request, struct error *error) {
    static const enum exit_status statuses[] = {[RUN_REFUSED] = EXIT_BAD_INPUT,
                                                [RUN_NOT_STARTED] = EXIT_NOTHING_MEASURED,
                                                [RUN_FAILED] = EXIT_NOTHING_MEASURED,
                                                [RUN_MET_MISTAKE] = EXIT_BAD_INPUT};
    struct run_result result = run_experiment(request, error);
    enum exit_status status = EXIT_OK;
    struct error later;
    if (result.folder)
        report_write(result.folder, true, &status, result.ending == RUN_ENDED ? error : &later);
    fflush(stdout);
    if (result.saw_busy_device && !request->limits.idle_wait_s)
        fputs("A device was busy. With --wait-idle 10min, a run waits for it.\n", stderr);
    if (result.ending == RUN_FAILED)
        error_record_hint(error, "what was measured is kept; 'ksweep resume %s' goes on from there",
                          result.folder);
    else if (result.folder && signal_caught())
        fprintf(stderr, "What was measured is kept; 'ksweep resume %s' goes on from there.\n",
                result.folder);
    run_result_release(&result);
    return result.ending == RUN_ENDED ? status : statuses[result.ending];
}

int exit_status_after_signal(enum exit_status status) {
    if (!signal_caught())
        return (int)status;
    fputs("Interrupted.\n", stderr);
    return EXIT_SIGNAL_BASE + signal_caught();
}

/* Under --out, each of several files gets a folder that is named after it. */
static bool check_out(struct invocation *invocation, struct error *error) {
    if (!invocation_flag(invocation, "--out"))
        return !invocation_flag(invocation, "--resume") ||
               error_set(error, "--resume needs --out, to know where to look");
    string_list stems = {0};
    EACH(path, invocation->operands) {
        const char *stem = path_stem(&invocation->arena, *path);
        int other = strings_find(stems, stem);
        if (other >= 0) {
            error_set(error, "%s and %s would share a folder under --out",
                      invocation->operands.items[other], *path);
            return error_hint(error, "run them one at a time, or rename one");
        }
        LIST_ADD(&invocation->arena, stems, stem);
    }
    return true;
}

static void print_endings(string_list paths, string_list endings) {
    int width = 0;
    EACH(path, paths)
        width = (int)strlen(*path) > width ? (int)strlen(*path) : width;
    printf("\nSummary of %zu files\n", paths.count);
    for (size_t i = 0; i < paths.count; i++)
        printf("  %-*s  %s\n", width, paths.items[i],
               i < endings.count ? endings.items[i] : "not started");
    fflush(stdout);
}

static int run(struct invocation *invocation, struct error *error) {
    static const char *const meanings[] = {"all well", "a case or a claim failed", "refused",
                                           "nothing could be measured or stored"};
    struct arena *arena = &invocation->arena;
    const char *out = invocation_flag(invocation, "--out");
    struct run_request request = {.may_resume = invocation_flag(invocation, "--resume"),
                                  .command = invocation->words};
    if (!run_options_read(invocation, &request.options, error) ||
        !run_limits_read(invocation, &request.limits, error) || !check_out(invocation, error))
        return EXIT_BAD_INPUT;
    signals_catch();
    enum exit_status worst = EXIT_OK;
    string_list paths = invocation->operands, endings = {0};
    for (size_t i = 0; i < paths.count && !signal_caught(); i++) {
        struct error own = {0};
        fputs(i ? "\n" : "", stdout);
        request.path = paths.items[i];
        request.folder =
            out && paths.count > 1 ? path_join(arena, out, path_stem(arena, request.path)) : out;
        enum exit_status status = error_exit_status(&own, run_and_report(&request, &own));
        bool has_error = status != EXIT_OK && *own.message;
        if (has_error)
            error_print(&own, stderr);
        const char *ending = arena_format(arena, "%s%s%s", meanings[status], has_error ? ": " : "",
                                          has_error ? own.message : "");
        LIST_ADD(arena, endings, signal_caught() ? "interrupted" : ending);
        worst = status > worst ? status : worst;
    }
    if (paths.count > 1)
        print_endings(paths, endings);
    return exit_status_after_signal(worst);
}

static const struct flag flags[] = {
    {"--out", "DIR", "the results folder, new or empty; by default results/NAME/TIMESTAMP", false},
    SELECTION_FLAGS,
    MEASURE_FLAGS,
    {"--shard", "I/N", "measure only part I of N, for 'ksweep merge' to join", false},
    {"--resume", NULL, "if --out holds the start of this same run, finish that", false},
    LIMIT_FLAGS,
    {0},
};

const struct cli_command run_command = {
    "run", "FILE...", 1, SIZE_MAX, "Measure experiments, and write a results folder for each",
    flags, run,
};
