/* What a compiled program says of its code and of its result. */
#include <stdlib.h>

#include "backend/api/code_hash.h"
#include "backend/api/host_call.h"
#include "base/file.h"
#include "unit.h"
#include "worker/compile/compile.h"

static struct arena arena;
static char folder[] = "/tmp/ksweep-binary-XXXXXX";

/* Compiles the function `k` for the CPU, with debug information. Returns the library's path. */
static const char *compile(const char *name, const char *source, struct define define,
                           struct binary *binary) {
    static const char *const flags[] = {"-g", "-Wall", "-Wextra", "-Werror"};
    struct request request = {.scratch = folder,
                              .program = {BACKEND_CPU, LANGUAGE_C, folder, name, .kernel = "k",
                                          .compiler = "auto", .flags = STRINGS(flags)}};
    LIST_ADD(&arena, request.program.defines, define);
    struct compile_state state = {0};
    struct reply reply = {0};
    struct failure failure = {0};
    struct error error;
    assert_true(file_write(path_join(&arena, folder, name), source, strlen(source), &error));
    if (!compile_program(&state, &request, &arena, &reply, &failure))
        fail_msg("%s", failure.reason);
    compile_state_release(&state);
    const char *path = program_path(&arena, folder, program_key(&request.program));
    assert_true(binary_read(binary, path, &error));
    return path;
}

static uint64_t hash_with(const char *name, int value) {
    struct binary binary;
    compile("table.c",
            "#ifndef USED\n#define USED 1\n#endif\n"
            "float k(int i) { static const float table[] = {USED, 5, 7}; return table[i]; }",
            (struct define){name, value_integer(value)}, &binary);
    uint64_t hash = binary.code_hash;
    binary_release(&binary);
    return hash;
}

TEST(the_code_hash_follows_constants_but_not_unused_defines) {
    uint64_t hash = hash_with("USED", 1);
    assert_int_equal(hash, hash_with("UNUSED", 12345));
    assert_int_not_equal(hash, hash_with("USED", 2));
}

static uint64_t hash_of_ptx(const char *comment, const char *instruction) {
    struct binary binary = {0};
    text_format(&binary.code, "// %s\n.target sm_90\n\t.file 1 \"%s\"\n\t%s\n", comment, comment,
                instruction);
    uint64_t hash =
        code_hash(&(struct build){.program = &(struct program){0}, .arena = &arena}, &binary);
    binary_release(&binary);
    return hash;
}

TEST(the_code_hash_of_ptx_follows_only_its_instructions) {
    assert_int_equal(hash_of_ptx("a", "mov.u32 %r1, 1;"), hash_of_ptx("b", "mov.u32 %r1, 1;"));
    assert_int_not_equal(hash_of_ptx("a", "mov.u32 %r1, 1;"), hash_of_ptx("a", "mov.u32 %r1, 2;"));
}

TEST(host_code_gives_only_an_integer_result) {
    static const struct {
        const char *name, *source;
        long result;
    } functions[] = {
        {"int.c", "int k(int *x) { return -++*x; }", -3},
        {"bool.c", "_Bool k(int *x) { return ++*x; }", 1},
        {"void.c", "void k(int *x) { ++*x; }", 0},
        {"struct.c", "struct s { int a; } k(int *x) { return (struct s){++*x}; }", 0},
        {"long.cpp", "long k(int *x) { return (long)++*x << 32; }", 3L << 32},
        {"real.cpp", "double k(int &x) { return ++x; }", 0},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        struct binary binary;
        struct host_library library;
        struct failure failure;
        const char *path = compile(functions[i].name, functions[i].source,
                                   (struct define){"UNUSED", value_integer(0)}, &binary);
        assert_int_equal(binary.returns_integer, functions[i].result != 0);
        assert_true(host_library_init(&library, path, &failure));
        int calls = 2, *argument = &calls;
        void *values[] = {&argument};
        assert_int_equal(library.entry(values), functions[i].result);
        library.timed_entry(values);
        assert_int_equal(calls, 4);
        binary_release(&binary);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_hash_follows_constants_but_not_unused_defines),
        cmocka_unit_test(the_code_hash_of_ptx_follows_only_its_instructions),
        cmocka_unit_test(host_code_gives_only_an_integer_result),
    };
    int failures = mkdtemp(folder) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    folder_remove(folder);
    arena_release(&arena);
    return failures;
}
