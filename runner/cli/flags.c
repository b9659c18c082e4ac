#include "cli/flags.h"

#include <string.h>

#include "base/text.h"

const struct cli_command *const commands[] = {
    &init_command,    &run_command,    &plan_command,   &resume_command,     &report_command,
    &compare_command, &best_command,   &replay_command, &submit_command,     &merge_command,
    &devices_command, &schema_command, &manual_command, &completion_command, NULL,
};

static void print_help(const struct cli_command *command) {
    printf("Usage: ksweep %s%s%s%s\n\n%s.\n\n", command->name,
           command->flags->name ? " [OPTIONS]" : "", *command->operands ? " " : "",
           command->operands, command->summary);
    for (const struct flag *flag = command->flags; flag->name; flag++)
        printf("  %s %-*s %s\n", flag->name, 20 - (int)strlen(flag->name),
               flag->value ? flag->value : "", flag->help);
    printf("  %-21s %s\n", "--help", "show this text");
}

static const struct flag *find_flag(const struct cli_command *command, const char *name,
                                    struct arena *arena, struct error *error) {
    string_list known = {0};
    for (const struct flag *flag = command->flags; flag->name; flag++) {
        if (string_equal(flag->name, name))
            return flag;
        LIST_ADD(arena, known, flag->name);
    }
    error_set(error, "'ksweep %s' has no option %s", command->name, name);
    error_suggest(error, name, known);
    return NULL;
}

/* Reads --name, --name=VALUE or --name VALUE, and moves *index to its last word. */
static bool parse_flag(const struct cli_command *command, struct invocation *invocation,
                       size_t *index, struct error *error) {
    const char *word = invocation->words.items[*index], *equals = strchr(word, '=');
    const char *name = arena_copy(&invocation->arena, word, strcspn(word, "="));
    const struct flag *flag = find_flag(command, name, &invocation->arena, error);
    if (!flag)
        return false;
    if (!flag->value && equals)
        return error_set(error, "%s takes no value", name);
    const char *value = equals ? equals + 1 : "";
    if (flag->value && !equals && *index + 1 < invocation->words.count)
        value = invocation->words.items[++*index];
    if (flag->value && !*value)
        return error_set(error, "%s needs a value: %s %s", name, name, flag->value);
    if (!flag->repeats && invocation_flag(invocation, name))
        return error_set(error, "%s is given twice", name);
    LIST_ADD(&invocation->arena, invocation->flag_names, name);
    LIST_ADD(&invocation->arena, invocation->flag_values, value);
    return true;
}

static bool parse(const struct cli_command *command, struct invocation *invocation,
                  struct error *error) {
    bool flags_ended = false;
    for (size_t i = 2; i < invocation->words.count; i++) {
        const char *word = invocation->words.items[i];
        if (flags_ended || word[0] != '-')
            LIST_ADD(&invocation->arena, invocation->operands, word);
        else if (string_equal(word, "--"))
            flags_ended = true;
        else if (!parse_flag(command, invocation, &i, error))
            return false;
    }
    size_t count = invocation->operands.count;
    if (count >= command->min_operands && count <= command->max_operands)
        return true;
    error_set(error, "'ksweep %s' takes %s", command->name,
              *command->operands ? command->operands : "no arguments");
    return error_hint(error, "see 'ksweep %s --help'", command->name);
}

int command_run(const struct cli_command *command, string_list words, struct error *error) {
    if (strings_find(words, "--help") >= 0 || strings_find(words, "-h") >= 0) {
        print_help(command);
        return EXIT_OK;
    }
    struct invocation invocation = {.words = words};
    int status =
        parse(command, &invocation, error) ? command->run(&invocation, error) : EXIT_BAD_INPUT;
    arena_release(&invocation.arena);
    return status;
}

const char *invocation_flag(const struct invocation *invocation, const char *name) {
    int position = strings_find(invocation->flag_names, name);
    return position < 0 ? NULL : invocation->flag_values.items[position];
}

string_list invocation_flags(struct invocation *invocation, const char *name) {
    string_list values = {0};
    for (size_t i = 0; i < invocation->flag_names.count; i++)
        if (string_equal(invocation->flag_names.items[i], name))
            LIST_ADD(&invocation->arena, values, invocation->flag_values.items[i]);
    return values;
}

const struct node *invocation_node(struct invocation *invocation, const char *name) {
    return node_of_flag(&invocation->arena, name, invocation_flag(invocation, name));
}
