/* The parts of reports that are pure: numerals, printable text, gnuplot strings and scales. */
#include "analysis/published/csv.h"
#include "render/chart/scale.h"
#include "render/chart/script.h"
#include "render/document/printable.h"
#include "unit.h"

static struct arena arena;

static int release(__attribute__((unused)) void **state) {
    arena_release(&arena);
    return 0;
}

static double read_numeral(const char *text, char mark) {
    double number;
    return numeral_read(text, mark, &number) ? number : -1;
}

TEST(numerals_have_thousands_only_in_threes) {
    expect_near(read_numeral("1,234,567.5", '.'), 1234567.5, 0);
    expect_near(read_numeral("1.234.567,5", ','), 1234567.5, 0);
    expect_near(read_numeral("1\u202f234,5", ','), 1234.5, 0);
    expect_near(read_numeral("1'234.5", '.'), 1234.5, 0);
    expect_near(read_numeral("2,5E+03", ','), 2500, 0);
    const char *const refused[] = {"",      "1,23", "0,234", "1234,567",
                                   "1.2.3", "0x10", "inf",   "1e999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_near(read_numeral(refused[i], '.'), -1, 0);
}

TEST(a_numeral_shows_its_mark_or_is_ambiguous) {
    assert_int_equal(numeral_mark("0,234"), ',');
    assert_int_equal(numeral_mark("1,234,567"), '.');
    assert_int_equal(numeral_mark("1234.567"), '.');
    assert_int_equal(numeral_mark("1,234"), 0);
    assert_true(numeral_is_ambiguous("1,234") && numeral_is_ambiguous("123.000"));
    assert_false(numeral_is_ambiguous("1234") || numeral_is_ambiguous("1,2345"));
}

TEST(printable_text_is_one_line_of_utf8) {
    assert_string_equal(printable(&arena, "a\tb\n\033[0m\xc2\x9b\n"), "a b ?[0m?");
    assert_string_equal(printable(&arena, "\xc0\xaf \xed\xa0\x80 \xe5\xad"), "?? ??? ??");
    assert_string_equal(printable_within(&arena, "größenwahn", 7), "größ...");
    assert_string_equal(strings_join(&arena, printable_lines(&arena, "ab cd größenwahn", 5), "|"),
                        "ab cd|größe|nwah|n");
}

TEST(widths_are_terminal_columns) {
    assert_int_equal(printable_width("行列 e\u0301"), 6);
    assert_string_equal(printable_within(&arena, "行列の積和", 8), "行列...");
    assert_string_equal(strings_join(&arena, printable_lines(&arena, "行列の積", 5), "|"),
                        "行列|の積");
}

TEST(a_gnuplot_string_has_no_syntax_in_it) {
    struct text script = {0};
    script_quote(&script, "a`b` \"12\" @c\\");
    assert_string_equal(text_finish(&script, &arena),
                        "\"a\\140b\\140 \\042\\061\\062\\042 \\100c\\134\"");
}

static const char *ticks_of(struct scale scale) {
    struct text labels = {0};
    EACH(tick, scale.ticks)
        text_add_item(&labels, " ", tick->label);
    return text_finish(&labels, &arena);
}

static const char *setting_ticks(int64_t from, int64_t to, int64_t times, int64_t step) {
    value_list numbers = {0};
    for (int64_t number = from; number <= to; number = number * times + step)
        LIST_ADD(&arena, numbers, value_integer(number));
    return ticks_of(scale_of_settings(&arena, (struct dimension){.label = "n"}, numbers, 60));
}

TEST(settings_get_the_ticks_that_they_were_written_in) {
    assert_string_equal(setting_ticks(32, 1024, 2, 0), "32 64 128 256 512 1024");
    assert_string_equal(setting_ticks(1 << 20, 1 << 23, 2, 0), "2^{20} 2^{21} 2^{22} 2^{23}");
    assert_string_equal(setting_ticks(32, 1024, 1, 32), "0 128 256 384 512 640 768 896 1024");
    assert_string_equal(setting_ticks(1000, 1000000, 10, 0), "10^{3} 10^{4} 10^{5} 10^{6}");
    assert_string_equal(setting_ticks(1, 5, 1, 1), "1 2 3 4 5");
}

TEST(times_are_labelled_in_a_unit_that_suits) {
    struct dimension time = {"time", true, .scaling = SCALING_AUTO};
    struct scale scale =
        scale_of_values(&arena, time, (struct extent){900, 4000, true}, false, true, 80);
    assert_string_equal(scale.label, "time (ms)");
    assert_string_equal(ticks_of(scale), "0 1 2 3 4");
    scale = scale_of_values(&arena, time, (struct extent){2, 90, true}, true, true, 80);
    assert_string_equal(scale.label, "time (µs)");
    assert_string_equal(ticks_of(scale), "2 5 10 20 50 100");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numerals_have_thousands_only_in_threes),
        cmocka_unit_test(a_numeral_shows_its_mark_or_is_ambiguous),
        cmocka_unit_test(printable_text_is_one_line_of_utf8),
        cmocka_unit_test(widths_are_terminal_columns),
        cmocka_unit_test(a_gnuplot_string_has_no_syntax_in_it),
        cmocka_unit_test(settings_get_the_ticks_that_they_were_written_in),
        cmocka_unit_test(times_are_labelled_in_a_unit_that_suits),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
