#include <string.h>

#include "base/file.h"
#include "cli/commands.h"
#include "results/folder.h"
#include "run/run.h"
#include "supervisor/signals.h"

/* Under --resume, a mistyped --out must not pass another run off as this one. */
static bool check_same_run(const char *path, const struct run_options *options, const char *out,
                           struct error *error) {
    struct run_json stored = {0};
    bool ok = run_json_read(&stored, out, error);
    if (ok) {
        struct run_options began_with = stored.options;
        ok = (string_equal(path_name(path), path_name(stored.path)) &&
              !run_options_difference(options, &began_with) &&
              string_equal(options->shard, began_with.shard) &&
              string_equal(options->device, began_with.device)) ||
             error_set(error, "%s holds a run of another file, or with other options", out);
    }
    run_json_release(&stored);
    return ok;
}

static enum exit_status run_file(struct invocation *invocation, const char *path,
                                 const struct run_options *options, struct run_limits limits,
                                 struct error *error) {
    struct arena *arena = &invocation->arena;
    const char *out = invocation_flag(invocation, "--out");
    if (out && invocation->operands.count > 1)
        out = path_join(arena, out, path_stem(arena, path));
    if (!out || !invocation_flag(invocation, "--resume") || !results_folder_has_begun(out))
        return run_start(invocation, path, options, out, limits, error);
    return check_same_run(path, options, out, error) ? run_resume(out, path, limits, error)
                                                     : EXIT_BAD_INPUT;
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

static void sum_up(string_list paths, string_list endings) {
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
    struct run_options options;
    struct run_limits limits;
    if (!run_options_read(invocation, &options, error) ||
        !run_limits_read(invocation, &limits, error) || !check_out(invocation, error))
        return EXIT_BAD_INPUT;
    signals_catch();
    enum exit_status worst = EXIT_OK;
    string_list paths = invocation->operands, endings = {0};
    for (size_t i = 0; i < paths.count && !signal_caught(); i++) {
        struct error own = {0};
        fputs(i ? "\n" : "", stdout);
        enum exit_status status = run_file(invocation, paths.items[i], &options, limits, &own);
        status = error_exit_status(&own, status);
        fflush(stdout);
        bool has_error = status != EXIT_OK && *own.message;
        if (has_error)
            error_print(&own, stderr);
        const char *ending = arena_format(&invocation->arena, "%s%s%s", meanings[status],
                                          has_error ? ": " : "", has_error ? own.message : "");
        LIST_ADD(&invocation->arena, endings, signal_caught() ? "interrupted" : ending);
        worst = status > worst ? status : worst;
    }
    if (paths.count > 1)
        sum_up(paths, endings);
    return running_exit_status(worst);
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
