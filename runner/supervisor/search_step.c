#include "supervisor/search_step.h"

bool search_step_record(struct search_step *step, const struct plan *plan, struct journal *journal,
                        struct run_json *run_json, const char *folder, struct error *error) {
    bool ok = !step->note || journal_add_note(journal, step->note, error);
    if (ok && run_json && step->cases.count)
        ok = inputs_folder_add(run_json, plan->experiment,
                               files_take_new(plan->files, &step->arena), folder, error);
    EACH(summary, step->cases)
        ok = ok && journal_add_case(journal, summary, error);
    EACH(id, step->finalists)
        ok = ok && journal_add_finalist(journal, *id, error);
    EACH(id, step->winners)
        ok = ok && journal_add_selection(journal, *id, error);
    arena_release(&step->arena);
    return ok && journal_flush(journal, error);
}
