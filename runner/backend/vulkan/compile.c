/* Compiles GLSL and HLSL to SPIR-V with glslc, and reads a shader's interface. The driver does the
 * rest of the work when a pipeline is created. */
#include <string.h>

#include "backend/api/dependencies.h"
#include "backend/api/source.h"
#include "backend/vulkan/spirv/interface.h"
#include "base/c_text.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/process.h"

static const char GLSLC[] = "glslc";

struct shader_compiler {
    struct arena arena;
    const char *version; /* NULL until it is asked for */
};

static struct compiler *compiler_new(void) {
    return memory_new(1, sizeof(struct shader_compiler));
}

static void compiler_free(struct compiler *state) {
    struct shader_compiler *compiler = (struct shader_compiler *)state;
    arena_release(&compiler->arena);
    free(compiler);
}

static bool identify(struct compiler *state, const struct build *build, uint64_t *identity,
                     struct failure *failure) {
    (void)state;
    const char *path = process_find(build->arena, GLSLC);
    *identity = source_hash_tool(0, path);
    return path || failure_set(failure, STATUS_SKIPPED,
                               "glslc is not installed; it is in the package glslc or shaderc");
}

static const char *version_of(struct shader_compiler *compiler) {
    static const char *const command[] = {GLSLC, "--version"};
    struct text output = {0};
    if (compiler->version)
        return compiler->version;
    process_run(STRINGS(command), NULL, &output);
    const char *text = text_finish(&output, &compiler->arena);
    return compiler->version = arena_copy(&compiler->arena, text, strcspn(text, "\n"));
}

/* Whether `text` has a declaration that starts with `mark`, and gives `name` a value. Without a
 * mark, whether it has a function of that name. */
static bool text_declares(const char *text, const char *mark, const char *name) {
    for (bool is_marked = !mark; *text; text = c_text_skip(text)) {
        if (mark && (*text == ';' || c_text_is(text, mark)))
            is_marked = *text != ';';
        if (is_marked && c_text_is(text, name) &&
            *c_text_skip_blanks(c_text_skip(text)) == (mark ? '=' : '('))
            return true;
    }
    return false;
}

static bool declares(const struct build *build, const char *mark, const char *name) {
    return LIST_ANY(path, build->program->files,
                    text_declares(source_text(build->arena, *path), mark, name));
}

/* GLSL wants #version before all else, so that line moves to the start. */
static const char *with_version_first(struct arena *arena, char *text) {
    const char *version = "#version 450";
    for (char *next = text; *next; next = (char *)c_text_skip(next)) {
        if (*next != '#' || !c_text_is(c_text_skip_blanks(next + 1), "version"))
            continue;
        size_t length = 0;
        while (next[length] && !strchr("/\n", next[length]))
            length++;
        version = arena_copy(arena, next, length);
        memset(next, ' ', length);
    }
    return arena_format(arena, "%s\n%s", version, text);
}

static bool write_source(const struct build *build, const char *path, struct failure *failure) {
    static const char *const tables[] = {"backend/api/embedded/tables.h",
                                         "backend/vulkan/embedded/tables.glsl"};
    const struct program *program = build->program;
    bool is_glsl = build->language->id == LANGUAGE_GLSL;
    struct text composed = {0}, text = {0};
    if (program->kernel && string_is_identifier(program->kernel))
        text_format(&composed, "#define KS_KERNEL_%s 1\n", program->kernel);
    source_compose(build, program->tables.count && is_glsl ? STRINGS(tables) : (string_list){0},
                   &composed);
    text_add(&text, is_glsl ? with_version_first(build->arena, composed.bytes) : composed.bytes);
    bool ok = source_write(path, &text, failure);
    text_release(&composed);
    text_release(&text);
    return ok;
}

static bool is_optimizing(const char *flag) {
    return string_starts(flag, "-O") && !string_equal(flag, "-O0");
}

static bool run_glslc(const struct build *build, bool may_optimize, struct binary *binary,
                      struct failure *failure) {
    struct arena *arena = build->arena;
    const struct program *program = build->program;
    const char *source = path_join(arena, build->temporary, "shader"),
               *code = path_join(arena, build->temporary, "shader.spv"),
               *rule = path_join(arena, build->temporary, "shader.d");
    string_list command = string_split(
        arena, "glslc -fshader-stage=compute --target-env=vulkan1.2 -MD -MT " DEPENDENCY_TARGET,
        " ");
    if (build->language->id == LANGUAGE_HLSL) {
        /* glslc 2023.2 writes invalid SPIR-V for HLSL's buffers with a later target. */
        static const char *const hlsl[] = {"-x", "hlsl", "-fauto-bind-uniforms",
                                           "--target-env=vulkan1.1"};
        LIST_ADD_ALL(arena, command, STRINGS(hlsl));
        strings_format(arena, &command, "-fentry-point=%s",
                       declares(build, NULL, program->kernel) ? program->kernel : "main");
    }
    strings_format(arena, &command, "-I%s", source_folder(build));
    EACH(flag, program->flags)
        if (may_optimize || !is_optimizing(*flag))
            LIST_ADD(arena, command, *flag);
    const char *const files[] = {"-MF", rule, "-o", code, source};
    LIST_ADD_ALL(arena, command, STRINGS(files));
    if (!write_source(build, source, failure))
        return false;
    /* In HLSL, a missing entry point may be only a warning, and give an empty shader. */
    const char *log = source_run(build, command, failure), *said = log ? log : failure->reason;
    if (strstr(said, "Entry point not found") || strstr(said, "Missing entry point"))
        return source_lacks_kernel(build, failure);
    if (!log)
        return false;
    binary->dependencies.count = 0;
    dependencies_read(build, source_text(arena, rule), binary);
    return source_read_code(code, binary, failure);
}

/* Compiles with the defines that are not among `constants` as macros. */
static bool compile_with(struct build build, string_list constants, bool may_optimize,
                         struct binary *binary, struct failure *failure) {
    struct program program = *build.program;
    program.defines = LIST_FILTER(build.arena, define, program.defines,
                                  strings_find(constants, define->name) < 0);
    build.program = &program;
    return run_glslc(&build, may_optimize, binary, failure);
}

/* A macro would replace a specialization constant's name, so the source's text says which defines
 * may be constants. The compiled shader then decides, since an #if may leave a constant out. */
static bool compile_unoptimized(const struct build *build, string_list *constants,
                                struct binary *binary, struct failure *failure) {
    struct spirv spirv;
    struct failure as_macros;
    EACH(define, build->program->defines)
        if (declares(build, "constant_id", define->name))
            LIST_ADD(build->arena, *constants, define->name);
    size_t guessed = constants->count;
    if (!compile_with(*build, *constants, false, binary, failure)) {
        constants->count = 0;
        return guessed && compile_with(*build, *constants, false, binary, &as_macros);
    }
    if (!spirv_init(&spirv, build->arena, &binary->code, failure))
        return false;
    LIST_KEEP(name, *constants, interface_has_constant(&spirv, *name));
    return constants->count == guessed || compile_with(*build, *constants, false, binary, failure);
}

static bool read_interface(const struct build *build, struct binary *binary,
                           struct failure *failure) {
    struct spirv spirv;
    if (!spirv_init(&spirv, build->arena, &binary->code, failure))
        return false;
    spirv_instruction entry = spirv_entry(&spirv, build->program->kernel);
    if (!entry)
        return source_lacks_kernel(build, failure);
    binary->entry = arena_string(&binary->arena, spirv_string(entry, 3));
    if (!interface_read(&spirv, entry, build->program, binary, failure))
        return false;
    binary->code_hash = hash_string(0, binary->load_flags);
    return true;
}

/* glslc's optimizer drops names and unused bindings, so the interface comes from a build without
 * it. */
static bool compile(struct compiler *state, const struct build *build, struct binary *binary,
                    struct failure *failure) {
    string_list constants = {0};
    int64_t start = clock_ns();
    binary->compiler = version_of((struct shader_compiler *)state);
    source_name_tool(binary, GLSLC, binary->compiler, NULL);
    binary->setup_ms = clock_ms_since(start);
    if (!compile_unoptimized(build, &constants, binary, failure) ||
        !read_interface(build, binary, failure))
        return false;
    if (!LIST_ANY(flag, build->program->flags, is_optimizing(*flag)))
        return true;
    binary->setup_ms = clock_ms_since(start);
    return compile_with(*build, constants, true, binary, failure);
}

const struct compiler_ops shader_compiler_ops = {
    .new = compiler_new, .free = compiler_free, .identify = identify, .compile = compile};

static bool identify_nothing(struct compiler *state, const struct build *build, uint64_t *identity,
                             struct failure *failure) {
    (void)state, (void)build, (void)failure;
    *identity = 0;
    return true;
}

static bool read_spirv(struct compiler *state, const struct build *build, struct binary *binary,
                       struct failure *failure) {
    (void)state;
    binary->compiler = "none: the source is SPIR-V";
    source_name_tool(binary, "spirv", binary->compiler, NULL);
    return source_read_code(build->program->source, binary, failure) &&
           read_interface(build, binary, failure);
}

const struct compiler_ops spirv_compiler_ops = {.new = compiler_new,
                                                .free = compiler_free,
                                                .identify = identify_nothing,
                                                .compile = read_spirv};
