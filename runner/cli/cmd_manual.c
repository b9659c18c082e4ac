#include "base/embedded.h"
#include "base/version.h"
#include "cli/flags.h"

/* Adds `start`, then `text` escaped for roff, and ends the line. */
static void add_line(struct text *page, const char *start, const char *text) {
    text_format(page, "%s\\&", start);
    for (; *text; text++)
        switch (*text) {
        case '-': text_add(page, "\\-"); break;
        case '\'': text_add(page, "\\(aq"); break;
        case '\\': text_add(page, "\\e"); break;
        default: text_add_char(page, *text);
        }
    text_add_char(page, '\n');
}

static void add_command(struct text *page, const struct cli_command *command, struct arena *arena) {
    add_line(page, ".SS ", arena_format(arena, "ksweep %s %s", command->name, command->operands));
    add_line(page, "", arena_format(arena, "%s.", command->summary));
    for (const struct flag *flag = command->flags; flag->name; flag++) {
        add_line(page, flag->value ? ".TP\n.BI " : ".TP\n.B ",
                 flag->value ? arena_format(arena, "%s \" %s\"", flag->name, flag->value)
                             : flag->name);
        add_line(page, "", flag->help);
    }
}

static int run(struct invocation *invocation, struct error *error) {
    (void)error;
    struct arena *arena = &invocation->arena;
    struct text page = {0};
    for (size_t i = 0; commands[i]; i++)
        add_command(&page, commands[i], arena);
    const struct placeholder placeholders[] = {
        {"@VERSION@", KSWEEP_VERSION}, {"@COMMANDS@", text_finish(&page, arena)}, {0}};
    fputs(embedded_template_fill(arena, "cli/embedded/ksweep.1", placeholders), stdout);
    return EXIT_OK;
}

static const struct flag flags[] = {{0}};

const struct cli_command manual_command = {
    "manual", "", 0, 0, "Print the man page, for 'man -l -'", flags, run,
};
