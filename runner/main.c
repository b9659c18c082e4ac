#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/text.h"
#include "base/version.h"
#include "cli/flags.h"
#include "job/protocol.h"
#include "worker/serve.h"

static void print_usage(FILE *stream) {
    fputs("Usage: ksweep COMMAND [ARGUMENTS]\n\n"
          "Runs kernel experiments on CUDA, OpenCL, Vulkan and the CPU, and checks every timed "
          "launch.\n\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-11s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'ksweep COMMAND --help' lists a command's options. 'ksweep --version' prints the "
          "version.\n",
          stream);
}

static int dispatch(string_list words, struct error *error) {
    const char *name = words.items[1];
    if (string_equal(name, "--help") || string_equal(name, "-h") || string_equal(name, "help")) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (string_equal(name, "--version")) {
        puts("ksweep " KSWEEP_VERSION);
        return EXIT_OK;
    }
    for (size_t i = 0; commands[i]; i++)
        if (string_equal(name, commands[i]->name))
            return command_run(commands[i], words, error);
    struct arena arena = {0};
    string_list names = {0};
    for (size_t i = 0; commands[i]; i++)
        LIST_ADD(&arena, names, commands[i]->name);
    error_set(error, "unknown command '%s'", name);
    error_suggest(error, name, names);
    arena_release(&arena);
    return EXIT_BAD_INPUT;
}

/* Opens /dev/null for each closed standard stream, or the next file opened would take its place. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(int count, char **words) {
    fill_closed_streams();
    signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, no child's exit status can be read */
    if (count == 2 && string_equal(words[1], WORKER_FLAG))
        ksweep_worker_serve();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error, as a full disk is */
    if (count < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    struct error error = {0};
    int status = dispatch((string_list){(const char **)words, (size_t)count, 0}, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK) {
        error_errno(&error, "cannot write to standard output");
        status = EXIT_NOTHING_MEASURED;
    }
    if (status != EXIT_OK && *error.message)
        error_print(&error, stderr);
    return (int)error_exit_status(&error, (enum exit_status)status);
}
