#include "backend/registry.h"
#include "base/embedded.h"
#include "cli/flags.h"

static const char *flag_names(struct arena *arena, const struct cli_command *command, bool valued) {
    struct text names = {0};
    for (const struct flag *flag = command->flags; flag->name; flag++)
        if ((flag->value != NULL) == valued)
            text_add_item(&names, " ", flag->name);
    return text_finish(&names, arena);
}

static int run(struct invocation *invocation, struct error *error) {
    (void)error;
    struct arena *arena = &invocation->arena;
    struct text names = {0}, cases = {0};
    for (size_t i = 0; commands[i]; i++) {
        text_add_item(&names, " ", commands[i]->name);
        text_format(&cases, "    %s) switches='%s' valued='%s' ;;\n", commands[i]->name,
                    flag_names(arena, commands[i], false), flag_names(arena, commands[i], true));
    }
    const struct placeholder placeholders[] = {
        {"@COMMANDS@", text_finish(&names, arena)},
        {"@FLAGS@", text_finish(&cases, arena)},
        {"@BACKENDS@", strings_join(arena, backend_names(arena), " ")},
        {0},
    };
    fputs(embedded_template_fill(arena, "cli/embedded/completion.bash", placeholders), stdout);
    return EXIT_OK;
}

static const struct flag flags[] = {{0}};

const struct cli_command completion_command = {
    "completion", "",  0, 0, "Print a script that completes commands and options in Bash",
    flags,        run,
};
