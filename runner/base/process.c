#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static unsigned long killed_children;

static bool is_program(const char *path) {
    return file_exists(path) && access(path, X_OK) == 0;
}

const char *process_find(struct arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *search = getenv("PATH");
    string_list folders = string_split(arena, search ? search : "/usr/bin:/bin", ":");
    EACH(folder, folders) {
        const char *path = arena_format(arena, "%s/%s", *folder, name);
        if (is_program(path))
            return path;
    }
    return NULL;
}

/* The caller's environment with `added` in place of entries of the same name. */
static char **environment_with(struct arena *arena, string_list added) {
    string_list all = {0};
    for (char **entry = environ; *entry; entry++)
        if (!LIST_ANY(own, added, strncmp(*entry, *own, strcspn(*own, "=") + 1) == 0))
            LIST_ADD(arena, all, *entry);
    LIST_ADD_ALL(arena, all, added);
    LIST_ADD(arena, all, NULL);
    return (char **)all.items;
}

/* Runs between fork and exec, where a parent with threads allows system calls only. */
static void prepare_child(const struct process_setup *setup, int output, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(127);
    if (setup->own_group)
        setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    alarm(setup->time_limit_s);
    /* Move all descriptors away first, since one may have the number that another needs. */
    enum { MAX_DESCRIPTORS = 16 };
    int moved[MAX_DESCRIPTORS] = {open("/dev/null", O_RDONLY | O_CLOEXEC), output, output};
    size_t count = 3 + setup->descriptor_count;
    for (size_t i = 0; i < count; i++)
        moved[i] = fcntl(i < 3 ? moved[i] : setup->descriptors[i - 3], F_DUPFD_CLOEXEC, (int)count);
    for (size_t i = 0; i < count; i++)
        if (dup2(moved[i], (int)i) < 0)
            _exit(127);
    if (setup->folder && chdir(setup->folder) != 0)
        _exit(127);
}

bool process_start(struct process *process, const struct process_setup *setup,
                   struct error *error) {
    struct arena arena = {0};
    const char *program =
        process_find(&arena, setup->program ? setup->program : setup->arguments.items[0]);
    char **arguments = arena_new(&arena, setup->arguments.count + 1, sizeof *arguments);
    memcpy(arguments, setup->arguments.items, setup->arguments.count * sizeof *arguments);
    char **environment = environment_with(&arena, setup->environment);
    int ends[2] = {-1, -1};
    bool ok = program || error_set(error, "%s is not installed", arguments[0]);
    ok = ok && (pipe2(ends, O_CLOEXEC) == 0 || error_errno(error, "cannot make a pipe"));
    if (ok) {
        pid_t parent = getpid();
        *process = (struct process){fork(), ends[0]};
        if (process->id == 0) {
            prepare_child(setup, ends[1], parent);
            execve(program, arguments, environment);
            _exit(127);
        }
        ok = process->id > 0 || error_errno(error, "cannot start %s", program);
        close(ends[1]);
        if (!ok)
            close(ends[0]);
    }
    arena_release(&arena);
    return ok;
}

bool process_finish(struct process *process, struct text *output) {
    char chunk[4096];
    ssize_t size;
    while ((size = read(process->output, chunk, sizeof chunk)) > 0 || (size && errno == EINTR))
        text_add_bytes(output, chunk, size > 0 ? (size_t)size : 0);
    close(process->output);
    int status = -1;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    /* A wrapper script reports its program's signal as a shell does. */
    bool is_relayed = WIFEXITED(status) && (WEXITSTATUS(status) == EXIT_SIGNAL_BASE + SIGKILL ||
                                            WEXITSTATUS(status) == EXIT_SIGNAL_BASE + SIGTERM);
    killed_children += is_relayed || process_was_killed(status);
    return status == 0;
}

bool process_run(string_list arguments, const char *folder, struct text *output) {
    struct process process;
    struct error error;
    static const char *const untranslated[] = {"LANGUAGE=C"};
    struct process_setup setup = {arguments, .folder = folder,
                                  .environment = STRINGS(untranslated)};
    if (process_start(&process, &setup, &error))
        return process_finish(&process, output);
    text_add(output, error.message);
    return false;
}

bool process_was_killed(int status) {
    static const int faults[] = {SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                 SIGABRT, SIGTRAP, SIGSYS, SIGPIPE};
    bool was_killed = WIFSIGNALED(status);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        was_killed &= WTERMSIG(status) != faults[i];
    return was_killed;
}

unsigned long process_kill_count(void) {
    static const char key[] = "\noom_kill ";
    struct text counters = {0};
    struct error unused;
    file_read("/proc/vmstat", &counters, &unused);
    const char *line = strstr(text_string(&counters), key);
    unsigned long count = killed_children + (line ? strtoul(line + strlen(key), NULL, 10) : 0);
    text_release(&counters);
    return count;
}

const char *process_ending(struct arena *arena, int status) {
    if (!WIFSIGNALED(status))
        return arena_format(arena, "exit status %d", WEXITSTATUS(status));
#define NAME(signal) [signal] = #signal
    /* glibc can name signals only from version 2.32 on. */
    static const char *const names[NSIG] = {
        NAME(SIGHUP),  NAME(SIGINT),  NAME(SIGQUIT), NAME(SIGILL),  NAME(SIGTRAP), NAME(SIGABRT),
        NAME(SIGBUS),  NAME(SIGFPE),  NAME(SIGKILL), NAME(SIGUSR1), NAME(SIGSEGV), NAME(SIGUSR2),
        NAME(SIGPIPE), NAME(SIGALRM), NAME(SIGTERM), NAME(SIGXCPU), NAME(SIGXFSZ), NAME(SIGSYS)};
#undef NAME
    int number = WTERMSIG(status);
    return arena_format(arena, "signal %s (%s)",
                        number < NSIG && names[number] ? names[number]
                                                       : arena_format(arena, "%d", number),
                        strsignal(number));
}

const char *shell_word(struct arena *arena, const char *text) {
    struct text quoted = {0};
    bool is_plain = *text;
    for (const char *next = text; *next; next++) {
        is_plain &= char_in_identifier(*next) || strchr("-+=/.,:", *next);
        if (*next == '\'')
            text_add(&quoted, "'\\''");
        else
            text_add_char(&quoted, *next);
    }
    return arena_format(arena, is_plain ? "%s" : "'%s'", text_finish(&quoted, arena));
}

const char *shell_words(struct arena *arena, string_list texts) {
    struct text words = {0};
    EACH(text, texts)
        text_add_item(&words, " ", shell_word(arena, *text));
    return text_finish(&words, arena);
}
