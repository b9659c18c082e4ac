/* Python and Triton as languages. Both compilers import the source, which shows the files and
 * packages that it uses. A function's binary is the JSON with which a worker finds it again.
 * A Triton kernel's binary is a cubin, which a worker launches without Python. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/interpreter.h"
#include "base/file.h"
#include "base/hash.h"

static struct compiler *new_compiler(void) {
    return NULL;
}

static void free_compiler(struct compiler *compiler) {
    (void)compiler;
}

/* The cache holds no Python, so nothing depends on the identity. */
static bool identify(struct compiler *compiler, const struct build *build, uint64_t *identity,
                     struct failure *failure) {
    (void)compiler, (void)build, (void)failure;
    *identity = 0;
    return true;
}

/* A type may be spelled as its library does, such as tl.float16. */
static bool names_type(const char *word, enum dtype *type) {
    static const char *const modules[] = {"tl.", "torch.", "np."};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        word += string_starts(word, modules[i]) ? strlen(modules[i]) : 0;
    return dtype_named(word, type);
}

static void describe_define(struct arena *arena, struct value value, struct text *json) {
    enum dtype type;
    if (value.kind == VALUE_REAL)
        text_format(json, "{\"real\": \"%a\"}", value.real);
    else if (value.kind != VALUE_WORD || string_equal(value.word, "true") ||
             string_equal(value.word, "false"))
        text_add(json, value_string(arena, value));
    else if (string_equal(value.word, "None"))
        text_add(json, "null");
    else if (names_type(value.word, &type))
        text_format(json, "{\"type\": \"%s\"}", dtypes[type].name);
    else
        interpreter_quote(json, value.word);
}

static const char *cubin_path(const struct build *build) {
    return path_join(build->arena, build->temporary, "kernel.cubin");
}

static const char *request_for(const struct build *build) {
    const struct program *program = build->program;
    struct text json = {0};
    text_format(&json, "{\"do\": \"compile\", \"program\": {\"arrays\": \"%s\", \"source\": ",
                array_library_names[program->arrays]);
    interpreter_quote(&json, program->source);
    text_add(&json, ", \"kernel\": ");
    interpreter_quote(&json, program->kernel);
    text_add(&json, ", \"defines\": {");
    EACH(define, program->defines) {
        text_add(&json, define == program->defines.items ? "" : ", ");
        interpreter_quote(&json, define->name);
        text_add(&json, ": ");
        describe_define(build->arena, define->value, &json);
    }
    text_format(&json, "}, \"is_exact\": %d}, \"on_gpu\": %d", program->is_exact,
                program->backend != BACKEND_CPU);
    if (program->arguments) {
        text_format(&json, ", \"arguments\": %s, \"target\": ", program->arguments);
        interpreter_quote(&json, build->device->target);
        text_add(&json, ", \"cubin\": ");
        interpreter_quote(&json, cubin_path(build));
    }
    text_add_char(&json, '}');
    return text_finish(&json, build->arena);
}

static void add_dependency(struct binary *binary, const char *path) {
    if (!LIST_ANY(known, binary->dependencies, string_equal(known->path, path)))
        LIST_ADD(&binary->arena, binary->dependencies,
                 (struct dependency){.path = arena_string(&binary->arena, path)});
}

static bool compile(struct compiler *compiler, const struct build *build, struct binary *binary,
                    struct failure *failure) {
    enum { LINE_CODE, LINE_INTERPRETER, LINE_VERSIONS, LINE_FIRST_FILE };
    (void)compiler;
    string_list lines;
    if (!interpreter_ask(&binary->arena, request_for(build), &lines, failure))
        return false;
    text_add(&binary->code, lines.items[LINE_CODE]);
    binary->code_hash = build->program->files_hash;
    binary->entry = arena_string(&binary->arena, build->program->kernel);
    binary->compiler = lines.items[LINE_VERSIONS];
    binary->tool.name = "python";
    binary->tool.identity = lines.items[LINE_INTERPRETER];
    EACH(path, build->program->files)
        add_dependency(binary, *path);
    for (size_t i = LINE_FIRST_FILE; i < lines.count; i++)
        add_dependency(binary, lines.items[i]);
    return true;
}

/* The line is described in embedded/ksweep_triton.py. */
static void read_specialization(struct binary *binary, const char *line) {
    enum { WORD_ENTRY, WORD_FIRST_SIZE };
    struct specialization *found = &binary->specialization;
    size_t *sizes[] = {&found->block, &found->shared_bytes, &found->cluster[0], &found->cluster[1],
                       &found->cluster[2]};
    string_list words = string_split(&binary->arena, line, " ");
    binary->entry = words.items[WORD_ENTRY];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        *sizes[i] = strtoull(words.items[WORD_FIRST_SIZE + i], NULL, 10);
    for (size_t i = WORD_FIRST_SIZE + COUNT_OF(sizes); i < words.count; i++) {
        const char *word = words.items[i];
        enum argument_kind kind = *word == 'b'   ? ARGUMENT_BUFFER
                                  : *word == 'w' ? ARGUMENT_WORKSPACE
                                                 : ARGUMENT_SCALAR;
        LIST_ADD(&binary->arena, found->arguments,
                 (struct specialized_argument){kind, strtoull(word + 1, NULL, 10)});
    }
}

static bool compile_triton(struct compiler *compiler, const struct build *build,
                           struct binary *binary, struct failure *failure) {
    if (!compile(compiler, build, binary, failure))
        return false;
    read_specialization(binary, text_string(&binary->code));
    binary->code_hash = hash_string(0, text_string(&binary->code));
    binary->spilled_bytes = NAN;
    text_truncate(&binary->code, 0);
    struct error error;
    return file_read(cubin_path(build), &binary->code, &error) ||
           failure_from(failure, STATUS_COMPILE_ERROR, &error);
}

static const struct compiler_ops python_compiler_ops = {new_compiler, free_compiler, identify,
                                                        .compile = compile};
static const struct compiler_ops triton_compiler_ops = {new_compiler, free_compiler, identify,
                                                        .compile = compile_triton};

#define TYPE_SPELLINGS                                                                             \
    {                                                                                              \
        "float32", "float64", "float16", "bfloat16", "int8", "int16", "int32", "int64", "uint8",   \
            "uint16", "uint32", "uint64", "float8_e4m3fn", "float8_e5m2", "bool", "complex64",     \
            "complex128"                                                                           \
    }

const struct language python_language = {
    .id = LANGUAGE_PYTHON,
    .extensions = {".py"},
    .type_spellings = TYPE_SPELLINGS,
    .is_interpreted = true,
    .has_host_code = true,
    .compiler = &python_compiler_ops,
};

const struct language triton_language = {
    .id = LANGUAGE_TRITON,
    .extensions = {".py"},
    .type_spellings = TYPE_SPELLINGS,
    .is_interpreted = true,
    .specializes = true,
    .compiler = &triton_compiler_ops,
};
