/* Measurements go through a real journal file, and are judged as they are read back. */
#include "results/journal.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "unit.h"

static struct {
    char folder[32], path[64];
    struct results written, read;
    struct journal journal;
    struct error error;
} run;

static int start(__attribute__((unused)) void **state) {
    struct parameter_column settings[] = {
        {.name = "variant"}, {.name = "backend"}, {.name = "device"}};
    snprintf(run.folder, sizeof run.folder, "/tmp/ksweep-test-XXXXXX");
    snprintf(run.path, sizeof run.path, "%s/journal.jsonl", mkdtemp(run.folder));
    return !journal_init(&run.journal, run.path, &run.written, &run.error) ||
           !journal_add_plan(&run.journal, (parameter_columns){settings, 3, 0}, (string_list){0}, 0,
                             &run.error);
}

static int finish(__attribute__((unused)) void **state) {
    journal_release(&run.journal);
    results_release(&run.written);
    results_release(&run.read);
    folder_remove(run.folder);
    return 0;
}

static void add_case(uint64_t id, uint64_t problem, double flops) {
    struct value settings[] = {value_word("a \"b\"\n"), value_word("cpu"), value_word("any")};
    struct case_summary summary = {id, settings, problem, 1, {NAN, flops, NAN}, 1, .least_us = NAN};
    assert_true(journal_add_case(&run.journal, &summary, &run.error));
}

static void add_restart(uint64_t id, enum status status, double time_us, unsigned warnings) {
    struct measurement measurement = measurement_new(status, status ? "why" : NULL);
    measurement.timer = TIMER_HOST;
    measurement.times_us = (number_list){(double[]){time_us + 1, time_us - 1, time_us}, 3, 0};
    measurement.warnings = warnings;
    unsigned number = (unsigned)results_find(&run.written, id)->restarts.count + 1;
    assert_true(journal_add_measurement(&run.journal, id, number, &measurement, &run.error));
}

static void add_measured_case(uint64_t id, uint64_t problem, double flops, double time_us) {
    add_case(id, problem, flops);
    for (int restart = 0; restart < 6; restart++)
        add_restart(id, STATUS_OK, time_us + restart, 0);
}

static bool read_back(void) {
    results_release(&run.read);
    return journal_read(run.path, &run.read, &run.error);
}

static struct row row(uint64_t id) {
    assert_true(read_back());
    return *results_find(&run.read, id);
}

TEST(what_is_read_is_what_was_written) {
    add_measured_case(1, 1, NAN, 100.125);
    struct row read = row(1);
    assert_string_equal(read.summary.parameters[PARAMETER_VARIANT].word, "a \"b\"\n");
    assert_true(read.time.value == 102.625 && read.time.low == 100.125 && read.min_us == 99.125);
    assert_true(read.sample_count == 18 && read.restart_count == 6 && !read.warnings);
}

TEST(a_line_torn_at_any_byte_is_dropped) {
    add_case(1, 1, NAN);
    add_restart(1, STATUS_OK, 10, 0);
    long whole = ftell(run.journal.stream);
    add_restart(1, STATUS_OK, 20, 0);
    assert_int_equal(row(1).restart_count, 2);
    for (long size = ftell(run.journal.stream) - 1; size >= whole; size--) {
        assert_int_equal(truncate(run.path, size), 0);
        assert_int_equal(row(1).restart_count, 1);
    }
}

TEST(damage_before_the_last_line_is_an_error) {
    add_case(1, 1, NAN);
    fputs("{\"record\":\"meas\n", run.journal.stream);
    add_restart(1, STATUS_OK, 10, 0);
    assert_false(read_back());
    expect_error(&run.error, "line 3");
}

TEST(a_journal_has_one_writer) {
    struct journal second;
    assert_false(journal_init(&second, run.path, &run.read, &run.error));
    expect_error(&run.error, "another ksweep");
}

TEST(a_failure_in_any_restart_stands) {
    add_case(1, 1, NAN);
    add_restart(1, STATUS_OK, 10, 0);
    add_restart(1, STATUS_WRONG, 10, 0);
    add_restart(1, STATUS_OK, 10, 0);
    struct row read = row(1);
    assert_true(read.status == STATUS_WRONG && isnan(read.time.value) && !read.is_best);
}

TEST(best_is_whatever_no_rival_is_shown_to_beat) {
    add_case(5, 1, NAN);
    add_measured_case(1, 1, NAN, 100);
    add_measured_case(2, 1, NAN, 106);
    add_measured_case(3, 1, NAN, 107);
    add_measured_case(4, 2, NAN, 900);
    assert_true(row(1).is_best && row(2).is_best && !row(3).is_best && row(4).is_best);
    assert_true(row(5).status == STATUS_PENDING && !row(5).is_best);
}

TEST(confirmations_are_kept_apart) {
    add_measured_case(1, 1, NAN, 100);
    assert_true(journal_add_selection(&run.journal, 1, &run.error));
    add_restart(1, STATUS_OK, 110, 0);
    assert_true(row(1).time.value == 102.5 && row(1).confirmed_time.value == 110);
}

TEST(throttled_samples_are_marked_and_kept) {
    add_case(1, 1, NAN);
    for (int restart = 0; restart < 6; restart++)
        add_restart(1, STATUS_OK, 100, WARNING_BIT(WARNING_THROTTLED));
    assert_int_equal(row(1).sample_count, 18);
    assert_int_equal(row(1).warnings, WARNING_BIT(WARNING_THROTTLED));
}

TEST(time_is_flat_only_if_ten_times_the_work_adds_little) {
    add_measured_case(1, 1, 1e6, 100);
    add_measured_case(2, 2, 5e6, 100);
    add_measured_case(3, 3, 1e7, 100);
    add_measured_case(4, 4, 1e8, 1000);
    assert_int_equal(row(1).warnings | row(2).warnings | row(4).warnings, 0);
    assert_int_equal(row(3).warnings, WARNING_BIT(WARNING_FLAT_TIME));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(what_is_read_is_what_was_written, start, finish),
        cmocka_unit_test_setup_teardown(a_line_torn_at_any_byte_is_dropped, start, finish),
        cmocka_unit_test_setup_teardown(damage_before_the_last_line_is_an_error, start, finish),
        cmocka_unit_test_setup_teardown(a_journal_has_one_writer, start, finish),
        cmocka_unit_test_setup_teardown(a_failure_in_any_restart_stands, start, finish),
        cmocka_unit_test_setup_teardown(best_is_whatever_no_rival_is_shown_to_beat, start, finish),
        cmocka_unit_test_setup_teardown(confirmations_are_kept_apart, start, finish),
        cmocka_unit_test_setup_teardown(throttled_samples_are_marked_and_kept, start, finish),
        cmocka_unit_test_setup_teardown(time_is_flat_only_if_ten_times_the_work_adds_little, start,
                                        finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
