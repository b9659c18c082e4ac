/* Each input that a fuzzer once failed on goes through its target again. */
#include <unistd.h>

#include "../fuzz/targets.h"
#include "unit.h"

/* What the target prints is kept out of the test's own output. */
static void feed_file(const struct fuzz_target *target, const char *path) {
    struct file_view input;
    struct error error;
    assert_true(file_view_init(&input, path, &error));
    int output = dup(STDOUT_FILENO);
    assert_non_null(freopen("/dev/null", "w", stdout));
    target->feed(input);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    file_view_release(&input);
}

TEST(what_was_found_stays_mended) {
    struct arena arena = {0};
    const char *found = path_resolve(&arena, "tests/fuzz/found");
    assert_non_null(found);
    targets_prepare();
    size_t count = 0;
    for (const struct fuzz_target *target = targets; target->name; target++) {
        const char *folder = path_join(&arena, found, target->name);
        string_list names = folder_list(&arena, folder);
        EACH(name, names)
            feed_file(target, path_join(&arena, folder, *name));
        count += names.count;
    }
    assert_true(count > 0);
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_was_found_stays_mended)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
