#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/flags.h"
#include "init/write/draft.h"

/* The path relative to `folder`, which is absolute and has no links. An absolute path is kept. */
static const char *path_from(struct arena *arena, const char *folder, const char *path) {
    const char *parent = path_resolve(arena, path_folder(arena, path));
    if (*path == '/' || !parent)
        return path;
    string_list from = string_split(arena, folder, "/");
    string_list to =
        string_split(arena, path_tidy(arena, path_join(arena, parent, path_name(path))), "/");
    size_t shared = 0;
    while (shared < from.count && shared < to.count &&
           string_equal(from.items[shared], to.items[shared]))
        shared++;
    struct text text = {0};
    for (size_t i = shared; i < from.count; i++)
        text_add_item(&text, "/", "..");
    for (size_t i = shared; i < to.count; i++)
        text_add_item(&text, "/", to.items[i]);
    text_add(&text, text.length ? "" : ".");
    return text_finish(&text, arena);
}

static struct init_request request_from(struct arena *arena, const char *folder,
                                        const struct init_request *request) {
    struct init_request moved = {.source = path_from(arena, folder, request->source)};
    EACH(flag, request->flags)
        LIST_ADD(arena, moved.flags,
                 string_starts(*flag, "-I")
                     ? arena_format(arena, "-I%s", path_from(arena, folder, *flag + 2))
                     : *flag);
    return moved;
}

/* Splits the values of --flags into words. `-I x` becomes `-Ix`, and `-D x` becomes `-Dx`. */
static string_list read_flags(struct invocation *invocation) {
    struct arena *arena = &invocation->arena;
    string_list words =
        string_split(arena, strings_join(arena, invocation_flags(invocation, "--flags"), " "), " ");
    string_list flags = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (i + 1 < words.count && (string_equal(word, "-I") || string_equal(word, "-D")))
            word = arena_format(arena, "%s%s", word, words.items[++i]);
        LIST_ADD(arena, flags, word);
    }
    return flags;
}

static int create(const char *path, const char *text, struct error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EEXIST) {
        error_set(error, "%s exists, and is left as it is", path);
        error_hint(error, "name another with --out FILE, or print the experiment with --out -");
        return EXIT_BAD_INPUT;
    }
    if (descriptor >= 0 && descriptor_write(descriptor, text, strlen(text)) & !close(descriptor))
        return EXIT_OK;
    error_errno(error, "cannot write %s", path);
    if (descriptor >= 0)
        unlink(path);
    return EXIT_NOTHING_MEASURED;
}

static int run(struct invocation *invocation, struct error *error) {
    struct arena *arena = &invocation->arena;
    struct init_request request = {invocation->operands.items[0],
                                   invocation_flag(invocation, "--kernel"), read_flags(invocation)};
    struct inference inference;
    if (!infer_signature(arena, &request, &inference, error))
        return EXIT_BAD_INPUT;
    infer_geometry(&inference);
    infer_sizes(&inference);

    const char *path = invocation_flag(invocation, "--out");
    if (!path)
        path = arena_format(arena, "%s.yaml",
                            request.kernel ? inference.trace.kernel->own_name->text
                                           : path_stem(arena, request.source));
    const char *folder = path_resolve(arena, path_folder(arena, path));
    request = folder ? request_from(arena, folder, &request) : request;
    struct draft draft = draft_write(&inference, &request);
    if (string_equal(path, "-"))
        return fputs(draft.text, stdout) < 0 ? EXIT_NOTHING_MEASURED : EXIT_OK;
    int status = create(path, draft.text, error);
    if (status == EXIT_OK)
        printf("Wrote %s. %s, then: ksweep run %s\n", path,
               draft.has_unfilled ? "Fill in each " UNFILLED " and check its guesses"
                                  : "Check its guesses",
               shell_word(arena, path));
    return status;
}

static const struct flag flags[] = {
    {"--kernel", "NAME", "the kernel, where the source has several", false},
    {"--out", "FILE", "by default the source's or --kernel's name, with .yaml; - prints it", false},
    {"--flags", "FLAGS", "compiler flags that the source needs, as in '-DTILE=16 -Iinclude'", true},
    {0},
};

const struct cli_command init_command = {
    "init", "SOURCE", 1, 1, "Write a starting experiment for a CUDA, OpenCL, C or C++ kernel",
    flags,  run,
};
