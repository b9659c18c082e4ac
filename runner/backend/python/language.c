/* Python as a language. To compile a function is to import it, which shows the files and packages
 * that it uses. Its binary's code is the JSON with which a worker finds it again. */
#include <inttypes.h>

#include "backend/api/interpreter.h"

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

static void describe_define(struct arena *arena, struct value value, struct text *json) {
    enum dtype type;
    if (value.kind == VALUE_REAL)
        text_format(json, "{\"real\": \"%a\"}", value.real);
    else if (value.kind != VALUE_WORD)
        text_add(json, value_string(arena, value));
    else if (dtype_named(value.word, &type))
        text_format(json, "{\"type\": \"%s\"}", dtypes[type].name);
    else
        interpreter_quote(json, value.word);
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
    text_add(&json, "}}}");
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

static const struct compiler_ops python_compiler_ops = {new_compiler, free_compiler, identify,
                                                        .compile = compile};

const struct language python_language = {
    .id = LANGUAGE_PYTHON,
    .extensions = {".py"},
    .type_spellings = {"float32", "float64", "float16", "bfloat16", "int8", "int16", "int32",
                       "int64", "uint8", "uint16", "uint32", "uint64", "float8_e4m3fn",
                       "float8_e5m2", "bool", "complex64", "complex128"},
    .is_interpreted = true,
    .has_host_code = true,
    .compiler = &python_compiler_ops,
};
