#include "init/parse/preprocess.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"
#include "base/dtype.h"
#include "base/file.h"
#include "base/process.h"

struct preprocessor {
    struct arena *arena;
    const char *source, *folder;
    string_list command;
    struct preprocessed *result;
};

/* The -D flags for the macros that the source's own compiler would define. */
static const char *macros_for(const char *path) {
    if (string_ends(path, ".c"))
        return "";
    if (string_ends(path, ".cl") || string_ends(path, ".opencl"))
        return "-D__OPENCL_VERSION__=120 -D__OPENCL_C_VERSION__=120 -Dcl_khr_fp64";
    return string_starts(path_extension(path), ".cu")
               ? "-D__cplusplus=201703L -D__CUDACC__ -D__CUDA_ARCH__=800"
               : "-D__cplusplus=201703L";
}

static void add_words(struct preprocessor *preprocessor, const char *words) {
    string_list list = string_split(preprocessor->arena, words, " ");
    LIST_ADD_ALL(preprocessor->arena, preprocessor->command, list);
}

/* Runs the preprocessor with the flags in `mode`. Returns the file that it writes, or NULL. */
static const char *run(struct preprocessor *preprocessor, const char *mode, struct error *error) {
    struct arena *arena = preprocessor->arena;
    size_t common = preprocessor->command.count;
    const char *output = path_join(arena, preprocessor->folder, "output");
    add_words(preprocessor, mode);
    LIST_ADD(arena, preprocessor->command, output);
    struct text text = {0};
    bool ok = process_run(preprocessor->command, NULL, &text);
    preprocessor->command.count = common;
    string_list lines = string_split(arena, text_finish(&text, arena), "\n");
    if (ok)
        return file_read(output, &text, error) ? text_finish(&text, arena) : NULL;
    const char *cause = lines.count ? lines.items[0] : "it gave no message";
    EACH(line, lines)
        cause = strstr(cause, "error") || !strstr(*line, "error") ? cause : *line;
    error_set(error, "the preprocessor failed: %s", cause);
    error_hint(error, "give it macros and folders as in --flags '-DTILE=16 -Iinclude'");
    return NULL;
}

/* Creates an empty file for each header that the source includes and the disk lacks. */
static bool stand_in_for_headers(struct preprocessor *preprocessor, struct error *error) {
    struct arena *arena = preprocessor->arena;
    const char *rule = run(preprocessor, "-M -MG -MF", error);
    string_list names = string_split(arena, rule ? rule : "", " \\\n");
    EACH(name, names) {
        if (**name == '/' || strstr(*name, "..") || file_exists(*name))
            continue;
        bool is_toolkits = string_starts(*name, "cu") || string_starts(*name, "device_");
        if (!is_toolkits && strstr(preprocessor->source, arena_format(arena, "\"%s\"", *name)))
            LIST_ADD(arena, preprocessor->result->missing, *name);
        const char *path = arena_format(arena, "%s/include/%s", preprocessor->folder, *name);
        struct error ignored; /* the preprocessor will say what it lacks */
        if (folder_create(path_folder(arena, path), &ignored))
            file_write(path, "", 0, &ignored);
    }
    return rule;
}

static bool is_tested(const char *source, const char *name) {
    bool is_condition = false;
    for (const char *at = source; *at; at = c_text_skip(at)) {
        if (*at == '#') {
            const char *word = c_text_skip_blanks(at + 1);
            is_condition = c_text_is(word, "if") || c_text_is(word, "elif");
        }
        is_condition &= *at != '\n' || (at > source && at[-1] == '\\');
        if (is_condition && c_text_is(at, name))
            return true;
    }
    return false;
}

/* Defines a type as its own name, and a number such as TILE as (16+0*TILE). The number then has its
 * value in an #if, and its name can still be seen in the output. False for any other value, and for
 * a source that pastes tokens. */
static bool add_default(struct preprocessor *preprocessor, const char *name, const char *value) {
    struct arena *arena = preprocessor->arena;
    enum dtype type;
    /* In OpenCL, a name such as int8 or float16 is a vector. */
    bool is_type = dtype_named(value, &type) && !strchr("86", value[strlen(value) - 1]);
    if (strstr(preprocessor->source, "##") || (!is_type && value[strspn(value, "0123456789")]))
        return false;
    LIST_ADD(arena, preprocessor->result->defaults,
             (struct macro){arena_string(arena, name), arena_string(arena, value), is_type,
                            is_tested(preprocessor->source, name)});
    strings_format(arena, &preprocessor->command, "-D%s=%s", name,
                   is_type ? name : arena_format(arena, "(%s+0*%s)", value, name));
    return true;
}

/* Finds defaults such as `#ifndef TILE`, `#define TILE 16`. */
static void add_source_defaults(struct preprocessor *preprocessor) {
    struct arena *arena = preprocessor->arena;
    for (const char *at = preprocessor->source; (at = strstr(at, "ifndef")); at++) {
        char tested[64], name[64], value[16];
        int length;
        if (sscanf(at, "ifndef %63s # define %63s %15[0-9a-z_]%n", tested, name, value, &length) !=
                3 ||
            !string_equal(tested, name) || string_ends(name, "_H"))
            continue;
        const char *rest = c_text_skip_blanks(at + length);
        if ((*rest == '\n' || string_starts(rest, "//")) &&
            !strstr(strings_join(arena, preprocessor->command, " "),
                    arena_format(arena, "-D%s=", name)))
            add_default(preprocessor, name, value);
    }
}

static const char *unmark_defaults(const struct preprocessor *preprocessor, const char *output) {
    char *text = arena_string(preprocessor->arena, output);
    EACH(macro, preprocessor->result->defaults) {
        const char *mark =
            arena_format(preprocessor->arena, "(%s+0*%s)", macro->value, macro->name);
        for (char *at = text; (at = strstr(at, mark));) {
            memset(at, ' ', strlen(mark));
            memcpy(at + 1, macro->name, (size_t)(strchr(macro->name, '\0') - macro->name));
        }
    }
    return text;
}

/* Passes on -D and -I. */
static void add_flags(struct preprocessor *preprocessor, string_list flags) {
    EACH(flag, flags) {
        char name[64], value[16], after;
        bool is_default = sscanf(*flag, "-D%63[^=]=%15s%c", name, value, &after) == 2 &&
                          add_default(preprocessor, name, value);
        if (!is_default && (string_starts(*flag, "-D") || string_starts(*flag, "-I")))
            LIST_ADD(preprocessor->arena, preprocessor->command, *flag);
    }
}

/* The preprocessor reads a copy of the source, without a byte-order mark and with plain line ends.
 */
static bool add_source(struct preprocessor *preprocessor, const char *path, struct error *error) {
    const char *copy = path_join(preprocessor->arena, preprocessor->folder, "source");
    const char *text =
        arena_format(preprocessor->arena, "#line 1 \"%s\"\n%s\n",
                     strpbrk(path, "\"\\\n") ? "source" : path, preprocessor->source);
    LIST_ADD(preprocessor->arena, preprocessor->command, copy);
    return file_write(copy, text, strlen(text), error);
}

bool preprocess(struct arena *arena, const char *path, string_list flags, bool unwraps,
                struct preprocessed *result, struct error *error) {
    struct text source = {0};
    bool ok = file_read(path, &source, error) &&
              (strlen(text_string(&source)) == source.length ||
               error_set(error, "%s is not UTF-8 text; save it as UTF-8", path));
    text_normalize(&source);
    struct preprocessor preprocessor = {arena, text_finish(&source, arena), .result = result};
    if (unwraps)
        preprocessor.source = c_text_unwrap(arena, preprocessor.source);
    const char *temporary = getenv("TMPDIR"), *compiler = getenv("CC");
    char *folder =
        arena_format(arena, "%s/ksweep-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!ok || !(preprocessor.folder = mkdtemp(folder)))
        return ok && error_errno(error, "cannot create %s", folder);
    add_words(&preprocessor, compiler && *compiler ? compiler : "cc");
    add_words(&preprocessor, "-w -nostdinc -x c -std=gnu2x");
    add_words(&preprocessor, macros_for(unwraps ? "kernel.cl" : path));
    add_flags(&preprocessor, flags);
    add_source_defaults(&preprocessor);
    strings_format(arena, &preprocessor.command, "-I%s", path_folder(arena, path));
    strings_format(arena, &preprocessor.command, "-I%s/include", preprocessor.folder);
    const char *text =
        add_source(&preprocessor, path, error) && stand_in_for_headers(&preprocessor, error)
            ? run(&preprocessor, "-E -o", error)
            : NULL;
    folder_remove(preprocessor.folder);

    return text && tokens_read(arena, unmark_defaults(&preprocessor, text), &result->tokens, error);
}
