#include "backend/cpu/compile.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/dependencies.h"
#include "backend/api/diagnostic.h"
#include "backend/api/host_call.h"
#include "backend/api/source.h"
#include "backend/cpu/prototype.h"
#include "base/c_text.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/process.h"

struct cpu_compiler {
    struct arena arena;
    string_list commands, versions; /* of those that have been asked */
};

static struct compiler *compiler_new(void) {
    return memory_new(1, sizeof(struct cpu_compiler));
}

static void compiler_free(struct compiler *state) {
    struct cpu_compiler *compiler = (struct cpu_compiler *)state;
    arena_release(&compiler->arena);
    free(compiler);
}

static bool is_cpp(const struct program *program) {
    static const char *const extensions[] = {".cpp", ".cc", ".cxx", ".hpp"};
    return strings_find(STRINGS(extensions), path_extension(program->source)) >= 0;
}

static const char *command_for(const struct program *program) {
    const char *chosen = getenv(is_cpp(program) ? "CXX" : "CC");
    if (!string_equal(program->compiler, "auto"))
        return program->compiler;
    return chosen && chosen[strspn(chosen, " ")] ? chosen : is_cpp(program) ? "c++" : "cc";
}

static string_list command_with(const struct build *build, const char *words) {
    const char *compiler = command_for(build->program);
    string_list command = string_split(build->arena, compiler, file_exists(compiler) ? "" : " "),
                more = string_split(build->arena, words, " ");
    EACH(word, more)
        LIST_ADD(build->arena, command, *word);
    return command;
}

static const char *version_of(struct cpu_compiler *compiler, const struct build *build) {
    const char *command = command_for(build->program);
    int known = strings_find(compiler->commands, command);
    if (known >= 0)
        return compiler->versions.items[known];
    struct text output = {0};
    bool ok = process_run(command_with(build, "--version"), NULL, &output);
    text_truncate(&output, strcspn(text_string(&output), "\n"));
    const char *version = text_finish(&output, &compiler->arena);
    LIST_ADD(&compiler->arena, compiler->commands, arena_string(&compiler->arena, command));
    LIST_ADD(&compiler->arena, compiler->versions, ok ? version : NULL);
    return ok ? version : NULL;
}

/* A compiler that is there and cannot give its version says nothing about any case. */
static bool fail_to_start(const struct build *build, struct failure *failure) {
    const char *command = command_for(build->program);
    string_list version_command = command_with(build, "--version");
    if (!process_find(build->arena, version_command.items[0]))
        return failure_set(failure, STATUS_SKIPPED, "the compiler '%s' is not installed", command);
    struct text output = {0};
    process_run(version_command, NULL, &output);
    string_list lines = string_split(build->arena, text_finish(&output, build->arena), "\n");
    return failure_set(failure, STATUS_PENDING, "the compiler '%s' cannot start: %s", command,
                       lines.count ? lines.items[0] : "it gave no message");
}

static bool identify(struct compiler *state, const struct build *build, uint64_t *identity,
                     struct failure *failure) {
    struct cpu_compiler *compiler = (struct cpu_compiler *)state;
    const char *version = version_of(compiler, build), *command = command_for(build->program);
    *identity = hash_string(hash_string(0, command), version);
    /* A new header there comes before one of the same name in /usr/include. */
    *identity = source_hash_tool(*identity, "/usr/local/include");
    /* A script around the compiler may be edited, and keep its version. */
    string_list words = command_with(build, "");
    EACH(word, words)
        *identity = source_hash_tool(*identity, process_find(build->arena, *word));
    return version || fail_to_start(build, failure);
}

const char *cpu_find_library(const struct program *program, const char *name, struct arena *arena) {
    struct build build = {.program = program, .arena = arena};
    struct text output = {0};
    bool ok = process_run(command_with(&build, arena_format(arena, "-print-file-name=%s", name)),
                          NULL, &output);
    text_truncate(&output, strcspn(text_string(&output), "\n"));
    const char *path = text_finish(&output, arena);
    return ok && *path == '/' ? path_resolve(arena, path) : NULL;
}

static const char *predefined_macros(const struct build *build, string_list flags) {
    string_list command = command_with(build, "-dM -E -x c /dev/null");
    EACH(flag, flags)
        LIST_ADD(build->arena, command, *flag);
    struct text output = {0};
    if (!process_run(command, NULL, &output))
        text_truncate(&output, 0);
    return text_finish(&output, build->arena);
}

/* Asks the compiler which instruction sets the -m flags turn on, and which -march=native does. */
static bool check_instructions(const struct build *build, struct failure *failure) {
    static const char *const sets[] = {"SSE",  "SSSE", "AVX",     "FMA",        "BMI",
                                       "F16C", "AMX",  "XOP",     "GFNI",       "VAES",
                                       "SHA",  "ADX",  "VPCLMUL", "ARM_FEATURE"};
    static const char *const native_flag[] = {"-march=native"};
    string_list machine_flags = {0};
    EACH(flag, build->program->flags)
        if (string_starts(*flag, "-m") && !string_equal(*flag, native_flag[0]))
            LIST_ADD(build->arena, machine_flags, *flag);
    const char *native = machine_flags.count ? predefined_macros(build, STRINGS(native_flag)) : "";
    if (!*native)
        return true;
    const char *macros = predefined_macros(build, machine_flags);
    if (!*macros && !strstr(native, "__x86_64__"))
        return failure_set(failure, STATUS_SKIPPED, "this processor does not take %s",
                           strings_join(build->arena, machine_flags, " "));
    string_list lines = string_split(build->arena, macros, "\n");
    EACH(line, lines)
        for (size_t i = 0; i < COUNT_OF(sets); i++) {
            const char *name =
                string_starts(*line, "#define __") ? *line + strlen("#define __") : "";
            if (string_starts(name, sets[i]) && string_ends(*line, " 1") && !strstr(native, *line))
                return failure_set(failure, STATUS_SKIPPED,
                                   "this processor has no %.*s, which %s needs",
                                   (int)strcspn(name, " ") - 2, name,
                                   strings_join(build->arena, machine_flags, " "));
        }
    return true;
}

/* `omp` starts a pragma's text, also in a string or in a macro's argument, or the name omp.h. */
static bool is_openmp_word(const char *text) {
    const char *word = text + (*text == '"');
    if (c_text_is(word, "omp"))
        return string_starts(word, "omp.h") || char_in_identifier(*c_text_skip_blanks(word + 3));
    return c_text_is(text, "_OPENMP") || string_starts(text, "omp_get_") ||
           string_starts(text, "omp_set_");
}

/* Clang's OpenMP library is a separate package, so it is asked for only where it may be used. */
bool cpu_mentions_openmp(const struct program *program) {
    struct arena arena = {0};
    bool found = false;
    EACH(path, program->files) {
        const char *text = source_text(&arena, path_join(&arena, program->folder, *path));
        for (; *text && !found; text = c_text_skip(text))
            found = is_openmp_word(text);
    }
    arena_release(&arena);
    return found;
}

static string_list compile_command(const struct build *build, const char *mode, const char *input,
                                   const char *output) {
    string_list command = command_with(build, mode);
    const char *words[] = {"-O3", "-fPIC", "-iquote", source_folder(build), "-o", output, input};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_ADD(build->arena, command, words[i]);
    if (cpu_mentions_openmp(build->program))
        LIST_ADD(build->arena, command, "-fopenmp");
    EACH(flag, build->program->flags)
        LIST_ADD(build->arena, command, *flag);
    return command;
}

/* Through a volatile pointer: inlined, a function whose result is only returned would be removed.
 * The `extern` gives an inline function the address that this needs. */
static void add_c_call(const char *kernel, declared_parameter_list parameters, struct text *text) {
    text_format(text, "extern __typeof__(%s) %s;\n", kernel, kernel);
    text_format(text, "static __typeof__(%s) *volatile ks_function = %s;\n", kernel, kernel);
    text_add(text, "#define KS_CALL ks_function(");
    for (size_t i = 0; i < parameters.count; i++)
        text_format(text, "%sKS_VALUE(%s, %zu)", i ? ", " : "", parameters.items[i].name, i);
    text_add(text, ")\n"
                   "static __inline__ __attribute__((always_inline))\n"
                   "long ks_apply(void *const *ks_values) {\n");
    EACH(parameter, parameters)
        text_format(text, "    %s;\n", parameter->declaration);
    text_add(text,
             "    __attribute__((used)) static const unsigned char ks_signature[] = {KS_MARK, ");
    EACH(parameter, parameters)
        text_format(text, "KS_DESCRIBE(%s), ", parameter->name);
    text_add(text, "';', KS_IS_INTEGER(KS_CALL)};\n"
                   "    (void)ks_values;\n"
                   "    return KS_RESULT(KS_CALL);\n"
                   "}\n"
                   "#pragma GCC visibility push(default)\n"
                   "long " CALL_ENTRY "(void *const *);\n"
                   "long " CALL_ENTRY "(void *const *ks_values) { return ks_apply(ks_values); }\n"
                   "void " TIMED_ENTRY "(void *const *);\n"
                   "void " TIMED_ENTRY "(void *const *ks_values) { ks_apply(ks_values); }\n"
                   "#pragma GCC visibility pop\n");
}

static bool find_c_parameters(const struct build *build, const char *path, const struct text *text,
                              declared_parameter_list *parameters, struct failure *failure) {
    const char *output = path_join(build->arena, build->temporary, "kernel.i");
    struct binary expanded = {0};
    bool ok = source_write(path, text, failure) &&
              source_run(build, compile_command(build, "-E -P -w", path, output), failure) &&
              source_read_code(output, &expanded, failure);
    /* A syntax error can hide the function, and then the compiler's message is the better one. */
    if (ok &&
        !prototype_find(build->arena, expanded.code.bytes, build->program->kernel, parameters))
        ok = source_run(build, compile_command(build, "-fsyntax-only", path, output), failure) &&
             (prototype_is_old_style(expanded.code.bytes, build->program->kernel)
                  ? failure_set(failure, STATUS_COMPILE_ERROR,
                                "%s defines '%s' in the old style; give it a prototype, with each "
                                "parameter's "
                                "type inside the parentheses",
                                build->program->source, build->program->kernel)
                  : source_lacks_kernel(build, failure));
    binary_release(&expanded);
    return ok;
}

/* A library that is not installed shows first as a missing header, so the linker is asked too. */
static void blame_missing_library(const struct build *build, struct failure *failure) {
    if (failure->status != STATUS_COMPILE_ERROR || !build->program->libs.count)
        return;
    const char *output = path_join(build->arena, build->temporary, "empty.so");
    string_list command = compile_command(build, "-shared -w", "-lm", output);
    call_add_libraries(build, "-Wl,-rpath,", &command);
    struct text log = {0};
    if (!process_run(command, NULL, &log) && strstr(text_string(&log), "cannot find -l"))
        diagnostic_fail(build, log.bytes, failure);
    text_release(&log);
}

static void name_tool(const struct build *build, struct binary *binary) {
    const struct program *program = build->program;
    string_list words = command_with(build, "");
    string_list flags = {words.items + 1, words.count - 1, 0};
    bool is_chosen = !string_equal(program->compiler, "auto");
    source_name_tool(binary,
                     is_chosen         ? program->compiler
                     : is_cpp(program) ? "$CXX"
                                       : "$CC",
                     binary->compiler, strings_join(build->arena, flags, " "));
}

static bool compile(struct compiler *state, const struct build *build, struct binary *binary,
                    struct failure *failure) {
    struct cpu_compiler *compiler = (struct cpu_compiler *)state;
    static const char *const c_headers[] = {"backend/cpu/embedded/call.h"};
    bool cpp = is_cpp(build->program);
    const char *path = path_join(build->arena, build->temporary, cpp ? "kernel.cpp" : "kernel.c");
    const char *library = path_join(build->arena, build->temporary, "kernel.so");
    /* Symbolic binding keeps a kernel named `index` or `select` from becoming the C library's. */
    string_list command =
        compile_command(build, "-shared -fno-semantic-interposition -Wl,-Bsymbolic", path, library);
    string_list dependency_flags = string_split(build->arena, DEPENDENCY_FLAGS, ",");
    EACH(flag, dependency_flags)
        LIST_ADD(build->arena, command, *flag);
    if (dependencies_include_libraries(build->program))
        LIST_ADD(build->arena, command, "-Wl,--trace");
    call_add_libraries(build, "-Wl,-rpath,", &command);
    if (cpp)
        LIST_ADD(build->arena, command, "-lstdc++");
    LIST_ADD(build->arena, command, "-lm");
    struct text text = {0};
    declared_parameter_list parameters = {0};
    source_compose(build, cpp ? call_cpp_headers() : STRINGS(c_headers), &text);
    bool ok = check_instructions(build, failure) &&
              (cpp || find_c_parameters(build, path, &text, &parameters, failure));
    if (cpp)
        call_add_cpp_entry(build->program->kernel, &text);
    else
        add_c_call(build->program->kernel, parameters, &text);
    ok = ok && source_write(path, &text, failure) &&
         source_build(build, command, binary, failure) &&
         source_read_code(library, binary, failure) && binary_find_signature(binary, failure);
    if (!ok)
        blame_missing_library(build, failure);
    for (size_t i = 0; ok && i < parameters.count && i < binary->parameters.count; i++)
        binary->parameters.items[i].name = parameters.items[i].name;
    binary->entry = CALL_ENTRY;
    binary->compiler = version_of(compiler, build);
    name_tool(build, binary);
    text_release(&text);
    return ok;
}

const struct compiler_ops cpu_compiler_ops = {
    .new = compiler_new, .free = compiler_free, .identify = identify, .compile = compile};
