/* Looks for more errors in an experiment that is known to have one. */
#include "base/file.h"
#include "plan/cases/iterator.h"

enum { MAX_CHECKED_CASES = 20, MAX_COMBINATIONS = 10000 }; /* of each branch */

static const char *fixed_text(const struct template *template) {
    return template->parts.count == 1 ? template->parts.items[0].text : NULL;
}

static bool check_source(struct plan *plan, const struct template *path, struct error *error) {
    return !fixed_text(path) ||
           files_source(&plan->files, &(struct program){.source = fixed_text(path)}, path->at,
                        error);
}

static bool check_data(struct plan *plan, const struct template *path, struct error *error) {
    return !fixed_text(path) ||
           file_exists(path_join(&plan->arena, plan->files.folder, fixed_text(path))) ||
           error_at(error, path->at, "there is no file '%s'", fixed_text(path));
}

/* Those whose paths are the same in every case. */
static void check_files(struct plan *plan, const struct target *target, struct errors *errors) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, target->tasks[scope].all)
            errors_try(errors, check_source(plan, &(*step)->source, errors->error));
    EACH(buffer, target->buffers) {
        errors_try(errors, check_data(plan, &buffer->file, errors->error));
        errors_try(errors, check_data(plan, &buffer->expected, errors->error));
    }
}

static bool check_case(void *context, struct case_iterator *iterator, struct error *error) {
    (void)context;
    iterator->is_over = iterator->cases.count >= MAX_CHECKED_CASES;
    return plan_check_case(iterator->plan, iterator->branch, error);
}

static bool check_first_cases(struct plan *plan, struct branch *branch, struct error *error) {
    struct case_iterator iterator;
    bool ok = case_iterator_init(&iterator, plan, branch, 0, error) &&
              case_iterator_run(
                  &iterator,
                  (struct iterate_options){ITERATE_IN_ORDER, MAX_COMBINATIONS, .visit = check_case},
                  error);
    case_iterator_release(&iterator);
    return ok;
}

bool plan_find_more_errors(struct plan *plan, struct error *error) {
    struct errors errors = {.error = error};
    errors_note(&errors, false);
    EACH(branch, plan->branches) {
        if (!(*branch)->is_selected)
            continue;
        check_files(plan, &(*branch)->target, &errors);
        if ((*branch)->target.state == TARGET_SOUND)
            errors_try(&errors, check_first_cases(plan, *branch, error));
    }
    return errors_finish(&errors);
}
