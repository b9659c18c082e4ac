/* The names of all families, merged into the columns of one table. */
#include "plan/describe.h"

static bool is_always(const struct symbol *symbol, const struct symbols *symbols,
                      struct value value) {
    if (symbol->expr) {
        const struct expr *expr = symbol->expr;
        expr =
            expr->kind == EXPR_CALL && expr->operands.count == 1 ? expr->operands.items[0] : expr;
        return expr->kind == EXPR_LITERAL && value_equal(expr->value, value);
    }
    const struct axis *axis = &symbols->axes.items[symbol->axis];
    size_t member = (size_t)(symbol - symbols->all.items) - axis->members.items[0];
    EACH(choice, axis->choices)
        if ((choice->to && !member) || choice->values[member]->kind != EXPR_LITERAL ||
            !value_equal(choice->values[member]->value, value))
            return false;
    return true;
}

static bool is_only_words(const struct symbol *symbol, const struct symbols *symbols) {
    if (symbol->expr)
        return symbol->expr->value.kind == VALUE_WORD;
    if (symbol->axis == NO_AXIS)
        return false;
    const struct axis *axis = &symbols->axes.items[symbol->axis];
    size_t member = (size_t)(symbol - symbols->all.items) - axis->members.items[0];
    EACH(choice, axis->choices)
        if (choice->values[member]->value.kind != VALUE_WORD)
            return false;
    return true;
}

static bool has_shapes(const struct plan *plan) {
    static const char *const names[] = {"block_y", "block_z",        "grid_y",
                                        "grid_z",  "launch.items_y", "launch.items_z"};
    EACH(branch, plan->branches)
        for (size_t i = 0; i < COUNT_OF(names) && (*branch)->is_selected; i++) {
            const struct symbols *symbols = &(*branch)->target.symbols;
            const struct symbol *symbol = symbols_find(symbols, SCOPE_CASE, names[i]);
            bool is_derived = string_starts(names[i], "grid") &&
                              symbols_find(symbols, SCOPE_CASE, "launch.items_x");
            if (symbol && !is_derived && !is_always(symbol, symbols, value_integer(1)))
                return true;
        }
    return false;
}

/* Families mostly share one list, which may be long. */
static void add_words(struct arena *arena, string_list *words, string_list more) {
    if (!words->count)
        *words = (string_list){more.items, more.count, .capacity = 0};
    if (words->items != more.items)
        EACH(word, more)
            strings_add_once(arena, words, *word);
}

/* `axis_from` names the symbol whose axis the setting shares: itself, or none if NULL. */
static void add_parameter(struct plan *plan, const char *name, const char *axis_from,
                          bool is_shown) {
    struct parameter_column parameter = {name, .is_hidden = !is_shown, .is_word = true};
    EACH(branch, plan->branches) {
        const struct target *target = &(*branch)->target;
        const struct symbol *symbol = symbols_find(&target->symbols, SCOPE_CASE, name);
        const struct symbol *source = symbols_find(&target->symbols, SCOPE_CASE, axis_from);
        parameter.is_word &= !symbol || is_only_words(symbol, &target->symbols);
        parameter.is_define |= symbol && symbol->kind == SYMBOL_DEFINE;
        if (symbol)
            add_words(&plan->arena, &parameter.words, symbol->words);
        if (!source || source->kind == SYMBOL_ABSENT || !(*branch)->is_selected)
            continue;
        if (source->axis != NO_AXIS && !is_always(source, &target->symbols, source->usual))
            parameter.axis =
                source == symbol ? target->symbols.axes.items[source->axis].name : name;
        /* One that only repeats a parameter, or never leaves its default, says nothing. */
        bool is_plain = source->axis != NO_AXIS || source->expr->kind != EXPR_NAME;
        parameter.is_hidden &= !is_plain || is_always(source, &target->symbols, source->usual);
    }
    LIST_ADD(&plan->arena, plan->parameters, parameter);
}

static void add_user_parameters(struct plan *plan, bool placements) {
    struct hash_index added = {0};
    EACH(branch, plan->branches)
        EACH(symbol, (*branch)->target.symbols.all) {
            bool is_users = symbol->kind <= SYMBOL_DEFINE;
            size_t next = plan->parameters.count;
            if (symbol->scope == SCOPE_CASE &&
                (placements ? !is_users && string_ends(symbol->name, "_placement") : is_users) &&
                !name_is_reserved(symbol->name) &&
                hash_index_add(&added, hash_string(0, symbol->name), next) == next)
                add_parameter(plan, symbol->name, symbol->name, is_users);
        }
    hash_index_release(&added);
}

void parameters_collect(struct plan *plan) {
    static const char *const firsts[] = {"variant", "backend", "device"};
    static const char *const dimensions[] = {"block_x", "block_y", "block_z",
                                             "grid_x",  "grid_y",  "grid_z"};
    static const char *const modes[] = {"threads", "compiler", "compile_cache", "timer"};
    for (size_t i = 0; i < COUNT_OF(firsts); i++) {
        add_parameter(plan, firsts[i], NULL, true);
        plan->parameters.items[i].axis = firsts[i];
    }
    add_user_parameters(plan, false);
    add_user_parameters(plan, true);
    bool shaped = has_shapes(plan);
    for (size_t i = 0; i < COUNT_OF(dimensions); i++)
        add_parameter(plan, dimensions[i], shaped ? dimensions[i] : NULL, false);
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        add_parameter(plan, modes[i], modes[i], false);
    add_parameter(plan, "block", shaped ? NULL : "block_x", true);
    add_parameter(plan, "grid", shaped ? NULL : "grid_x", true);
    add_parameter(plan, "cache", "cache", true);
    EACH(branch, plan->branches) {
        const struct target *target = &(*branch)->target;
        int *slots = (*branch)->slots =
            arena_new(&plan->arena, plan->parameters.count, sizeof *slots);
        for (size_t i = 0; i < plan->parameters.count; i++) {
            const struct symbol *symbol =
                symbols_find(&target->symbols, SCOPE_CASE, plan->parameters.items[i].name);
            ptrdiff_t slot = symbol ? symbol - target->symbols.all.items : -1;
            slots[i] = slot >= 0 && target->applies[slot] ? (int)slot : -1;
        }
    }
}

bool parameter_read(const struct plan *plan, struct branch *branch, size_t parameter,
                    struct value *value, struct error *error) {
    const struct device_info *device = plan->devices[target_backend(&branch->target)];
    *value = value_word(parameter == PARAMETER_DEVICE && device ? device->name : NULL);
    bool is_of_case = parameter < PARAMETER_DEVICE ||
                      (parameter > PARAMETER_DEVICE && branch_has_bindings(branch));
    return !is_of_case || branch->slots[parameter] < 0 ||
           bindings_read(&branch->target.bindings, (size_t)branch->slots[parameter], value, error);
}
