#include <unistd.h>

#include "base/file.h"
#include "cli/flags.h"
#include "report/report.h"
#include "results/folder.h"
#include "results/merge.h"

/* Whether `out` holds the shards, as `submit` leaves it, and has no measurements of its own. Such a
 * folder can be merged into any number of times. */
static bool is_home_of_shards(struct merge *merge, const char *out) {
    struct arena *arena = &merge->arena;
    const char *shards = path_resolve(arena, path_join(arena, out, SHARDS_NAME));
    bool is_home = shards != NULL;
    EACH(part, merge->parts)
        is_home &= string_equal(path_resolve(arena, path_join(arena, part->folder, "..")), shards);
    if (!is_home || !results_folder_has_begun(out))
        return is_home && file_exists(path_join(arena, shards, JOB_SCRIPT_NAME));
    struct run_json earlier = {0};
    struct error unused;
    is_home = run_json_read(&earlier, out, &unused) && !earlier.was_resumed &&
              earlier.merged_shard_count && earlier.merged_shard_count <= merge->parts.count;
    run_json_release(&earlier);
    return is_home;
}

/* The folder is checked again once it is locked, since another process may have filled it. */
static enum exit_status write_and_report(struct merge *merge, const struct invocation *invocation,
                                         const char *out, struct error *error) {
    struct results results = {0};
    struct journal journal = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    if (results_folder_enter(out, &journal, &results, error) &&
        (is_home_of_shards(merge, out) || results_folder_create(&merge->arena, out, NULL, error))) {
        status = EXIT_NOTHING_MEASURED;
        unlink(path_join(&merge->arena, out, "run.json")); /* run.json marks a whole folder */
        if (journal_clear(&journal, error) &&
            merge_write(merge, invocation->words, out, &journal, error))
            status = report_write(out, (struct report_options){0}, NULL, error);
        fflush(stdout);
        EACH(warning, merge->warnings)
            fprintf(stderr, "Warning: %s\n", *warning);
    }
    journal_release(&journal);
    results_release(&results);
    return status;
}

static int run(struct invocation *invocation, struct error *error) {
    const char *out = invocation_flag(invocation, "--out");
    struct merge merge = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    if (!out)
        error_set(error, "'ksweep merge' needs --out DIR");
    else if (merge_init(&merge, invocation->operands, error) &&
             (is_home_of_shards(&merge, out) ||
              results_folder_create(&merge.arena, out, NULL, error)))
        status = write_and_report(&merge, invocation, out, error);
    merge_release(&merge);
    return (int)status;
}

static const struct flag flags[] = {
    {"--out", "DIR", "the merged results folder, new or empty", false},
    {0},
};

const struct cli_command merge_command = {
    "merge", "DIR...", 1, SIZE_MAX, "Join the results folders of shards, and report on the whole",
    flags,   run,
};
