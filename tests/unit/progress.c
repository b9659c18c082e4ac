/* Progress without a terminal. Each test moves the time of the last line back, and does not wait.
 */
#include <unistd.h>

#include "supervisor/progress.h"
#include "unit.h"

/* What is printed over two activities, if the last line is that old at the first of them. */
static const char *printed_after(int64_t seconds) {
    static char printed[256];
    FILE *file = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    struct progress progress = {0};
    progress_init(&progress);
    progress.drawn_ns -= seconds * 1000000000;
    for (int restart = 1; restart <= 2; restart++) {
        progress_init(&progress);
        progress_begin(&progress, 4, "Measuring, restart %d", restart);
        progress.done = 3;
        progress_show(&progress);
        progress_end(&progress);
    }
    dup2(saved, STDERR_FILENO);
    close(saved);
    ssize_t size = pread(fileno(file), printed, sizeof printed - 1, 0);
    printed[size > 0 ? size : 0] = '\0';
    fclose(file);
    return printed;
}

TEST(a_short_run_prints_nothing) {
    assert_string_equal(printed_after(0), "");
}

TEST(a_long_run_prints_one_line_in_ten_seconds) {
    assert_string_equal(printed_after(10), "Measuring, restart 1: 3 of 4\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_run_prints_nothing),
        cmocka_unit_test(a_long_run_prints_one_line_in_ten_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
