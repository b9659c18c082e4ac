#include "plan/check.h"

#include <strings.h>

#include "base/file.h"
#include "experiment/keys_and_defaults.h"

/* A built-in axis is identified by where it is written, and a parameter by its name. */
static uint64_t key_of_place(struct location at) {
    return hash_number(hash_number((uintptr_t)at.origin, at.line), at.column);
}

/* The same for a key that must have an effect even if it is no axis. */
static uint64_t key_of_option(struct location at) {
    return hash_string(key_of_place(at), "option");
}

static enum symbol_kind kind_of(const struct target *target, const struct axis *axis) {
    return target->symbols.all.items[axis->members.items[0]].kind;
}

static void add_reached(const struct target *target, struct hash_index *reached) {
    EACH(symbol, target->symbols.all)
        if (symbol->kind == SYMBOL_BUILT_IN && target->reached[symbol->slot])
            hash_index_add(reached, key_of_option(symbol->at), 0);
    EACH(entry, target->also_check)
        if (entry->changes_jobs)
            hash_index_add(reached, key_of_option(entry->at), 0);
    EACH(axis, target->symbols.axes)
        EACH(member, axis->members)
            if (target->reached[*member])
                hash_index_add(reached,
                               kind_of(target, axis) == SYMBOL_BUILT_IN
                                   ? key_of_place(axis->at)
                                   : hash_string(0, axis->name),
                               0);
}

static bool check_axis(const struct hash_index *reached, uint64_t key, const char *name,
                       struct location at, const char *hint, struct error *error) {
    size_t unused;
    if (hash_index_find(reached, key, &unused))
        return true;
    error_at(error, at, "the axis '%s' reaches no kernel, so its cases would all be the same",
             name);
    return error_hint(error, "%s", hint);
}

static bool has_several_values(const struct node *node) {
    bool found = node->items.count > 1 || node_is_range(node);
    EACH(item, node->items)
        found |= node_is_range(*item);
    EACH(entry, node->entries)
        found |= has_several_values(entry->value);
    return found;
}

static void check_built_in(const struct hash_index *reached, const struct node *map,
                           const char *key, const char *hint, struct errors *errors) {
    const struct node *node = node_get(map, key);
    if (node && has_several_values(node))
        errors_try(errors,
                   check_axis(reached, key_of_place(node->at), key, node->at, hint, errors->error));
}

/* These keys promise something of a case, so they are refused even with one value. */
static void check_option(const struct hash_index *reached, const struct node *map, const char *key,
                         const char *hint, struct errors *errors) {
    const struct node *node = node_get(map, key);
    size_t unused;
    if (node && !string_equal(node->text, "auto") &&
        !hash_index_find(reached, key_of_option(node->at), &unused)) {
        error_at(errors->error, node->at, "'%s' has no effect on any case", key);
        errors_try(errors, error_hint(errors->error, "%s", hint));
    }
}

/* Such a key may hold `usual`, which is also true of a backend that lacks it. An included file may
 * hold any one value, since that may be meant for other experiments. */
static void check_setting(const struct hash_index *reached, const struct node *map, const char *key,
                          const char *usual, const char *hint, struct errors *errors) {
    const struct node *node = node_get(map, key);
    if (!node)
        return;
    const char *text = node->items.count ? node->items.items[0]->text : node->text;
    if (has_several_values(node))
        check_built_in(reached, map, key, hint, errors);
    else if (!(text && strcasecmp(text, usual) == 0) &&
             !(node->at.origin && node->at.origin->is_included))
        check_option(reached, map, key, hint, errors);
}

static void check_step(const struct hash_index *reached, const struct node *section,
                       struct errors *errors) {
    const struct node *steps = node_get(section, "steps"), *launch = node_get(section, "launch");
    const struct node *compiler = node_get(section, "compiler");
    check_setting(reached, launch, "threads", "1",
                  "only cpu has it, or a call on its own stream, and a step's own value replaces "
                  "it; a GPU kernel has 'block', or a macro under 'defines'",
                  errors);
    check_setting(reached, launch, "shared", "0",
                  "only a CUDA kernel has it; an OpenCL kernel takes a 'local' argument", errors);
    if (compiler && compiler->kind != NODE_MAP)
        check_setting(reached, section, "compiler", "auto",
                      "nvrtc and nvcc need a CUDA source, and other compilers a C source; a "
                      "reference takes its own 'compiler'",
                      errors);
    for (enum launch_option option = 0; option < OPTION_COUNT; option++)
        check_option(reached, launch, launch_options[option],
                     option == OPTION_PIN
                         ? "only cpu has it"
                         : "only a kernel's launch has it, and a step's own value replaces it",
                     errors);
    if (steps)
        EACH(step, steps->items)
            check_step(reached, *step, errors);
}

static void check_built_ins(const struct hash_index *reached, const struct node *section,
                            struct errors *errors) {
    const char *for_gpus =
        "only CUDA, OpenCL and Vulkan kernels have it; to give host code a value, use "
        "a macro under 'defines'";
    const struct node *launch = node_get(section, "launch"),
                      *buffers = node_get(section, "buffers");
    check_built_in(reached, launch, "block", for_gpus, errors);
    check_built_in(reached, launch, "grid", for_gpus, errors);
    check_step(reached, section, errors);
    check_built_in(reached, section, "timer", "cpu has only the host's clock", errors);
    if (buffers)
        EACH(buffer, buffers->entries) {
            check_built_in(reached, buffer->value, "placement", for_gpus, errors);
            check_option(reached, buffer->value, "numa", "only cpu has it", errors);
            check_option(reached, buffer->value, "pages", "only cpu has it", errors);
        }
}

static void check_other_values(const struct hash_index *reached, const struct node *map,
                               struct errors *errors) {
    size_t unused;
    EACH(entry, map->entries) {
        if (hash_index_find(reached, key_of_option(entry->key->at), &unused))
            continue;
        error_at(errors->error, entry->key->at, "other values of '%s' would change no launch",
                 entry->key->text);
        errors_try(errors, error_hint(errors->error,
                                      "name a define, or a parameter that args, buffers or launch "
                                      "use; an axis keeps its values unless it is named"));
    }
}

void plan_check_unused_axes(const struct plan *plan, struct errors *errors) {
    struct hash_index reached = {0};
    EACH(target, plan->targets)
        add_reached(*target, &reached);
    EACH(target, plan->targets)
        EACH(axis, (*target)->symbols.axes)
            if (kind_of(*target, axis) == SYMBOL_PARAM &&
                !symbol_label(&(*target)->symbols, axis->members.items[0]))
                errors_try(
                    errors,
                    check_axis(&reached, hash_string(0, axis->name), axis->name, axis->at,
                               "to make it a macro, move it to 'defines'; or use it in args, "
                               "buffers or launch",
                               errors->error));
    EACH(variant, plan->experiment->variants) {
        check_built_ins(&reached, variant->section, errors);
        if (node_get(variant->section, "also_check"))
            check_other_values(&reached, node_get(variant->section, "also_check"), errors);
    }
    hash_index_release(&reached);
}

enum { MAX_CHECKED_CASES = 20, MAX_COMBINATIONS = 10000 }; /* of each target */

static const char *fixed_text(const struct template *template) {
    return template->parts.count == 1 ? template->parts.items[0].text : NULL;
}

static bool check_source(struct plan *plan, const struct step *step, const struct template *path,
                         struct error *error) {
    struct program program = {.language = step->language, .source = fixed_text(path)};
    return !program.source || files_source(plan->files, &program, path->at, error);
}

static bool check_data(struct plan *plan, const struct template *path, struct error *error) {
    return !fixed_text(path) ||
           file_exists(path_join(&plan->arena, plan->files->folder, fixed_text(path))) ||
           error_at(error, path->at, "there is no file '%s'", fixed_text(path));
}

/* Checks the files whose paths are the same in every case. */
static void check_files(struct plan *plan, const struct target *target, struct errors *errors) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, target->tasks[scope].all) {
            EACH(path, (*step)->joined)
                errors_try(errors, check_source(plan, *step, path, errors->error));
            errors_try(errors, check_source(plan, *step, &(*step)->source, errors->error));
        }
    EACH(buffer, target->buffers) {
        errors_try(errors, check_data(plan, &buffer->file, errors->error));
        errors_try(errors, check_data(plan, &buffer->expected, errors->error));
    }
}

static bool check_case(void *plan, struct case_iterator *iterator, struct error *error) {
    iterator->is_over = iterator->cases.count >= MAX_CHECKED_CASES;
    return plan_check_case(plan, &iterator->current, error);
}

static bool check_first_cases(struct plan *plan, const struct target *target, struct error *error) {
    struct case_iterator iterator;
    bool ok = case_iterator_init(&iterator, target, plan_device_set(plan, 0), plan->only, error) &&
              case_iterator_run(&iterator,
                                (struct iterate_options){ITERATE_IN_ORDER, MAX_COMBINATIONS,
                                                         check_case, .context = plan},
                                error);
    case_iterator_release(&iterator);
    return ok;
}

bool plan_find_more_errors(struct plan *plan, struct error *error) {
    struct errors errors = {.error = error};
    errors_note(&errors, false);
    EACH(target, plan->targets) {
        if (!(*target)->is_selected)
            continue;
        check_files(plan, *target, &errors);
        if ((*target)->state == TARGET_SOUND)
            errors_try(&errors, check_first_cases(plan, *target, error));
    }
    return errors_finish(&errors);
}
