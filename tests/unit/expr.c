#include "expr/expr.h"

#include "base/text.h"
#include "unit.h"

struct example {
    const char *text, *outcome;
};

static bool read_name(void *context, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    *value = ((const struct value *)context)[name->slot];
    return true;
}

/* In scope: n is 10, layout is rows (of rows and columns), and absent has no value. */
static const char *evaluate(struct arena *arena, const char *text, struct error *error) {
    static const char *const layouts[] = {"rows", "columns"};
    struct expr_name known[] = {{.name = "n"}, {"layout", STRINGS(layouts)}, {.name = "absent"}};
    struct value values[] = {value_integer(10), value_word("rows"), {0}}, result;
    struct expr_names names = {.names = {known, COUNT_OF(known), 0}};
    struct origin origin = {"test", .text = text};
    struct expr *expr = expr_parse(arena, text, (struct location){&origin, 1, 1}, error);
    bool ok = expr && expr_bind(expr, &names, error) &&
              expr_evaluate(expr, &(struct expr_values){read_name, values}, &result, error);
    return ok ? value_string(arena, result) : NULL;
}

static void expect_values(const struct example *examples) {
    struct arena arena = {0};
    for (; examples->text; examples++) {
        struct error error = {0};
        const char *value = evaluate(&arena, examples->text, &error);
        if (!string_equal(value, examples->outcome))
            fail_msg("%s gave %s", examples->text, value ? value : error.message);
    }
    arena_release(&arena);
}

static void expect_errors(const struct example *examples) {
    struct arena arena = {0};
    for (; examples->text; examples++) {
        struct error error = {0};
        const char *value = evaluate(&arena, examples->text, &error);
        if (value)
            fail_msg("%s gave %s", examples->text, value);
        expect_error(&error, examples->outcome);
    }
    arena_release(&arena);
}

#define EXAMPLES(...) ((const struct example[]){__VA_ARGS__, {0}})

TEST(numbers_have_several_spellings) {
    expect_values(EXAMPLES({"1e6", "1000000"}, {"1_000_000", "1000000"}, {"0x100", "256"},
                           {"0x1e+1", "31"}, {"64KiB", "65536"}, {"1.5MiB", "1572864"},
                           {".5", "0.5"}, {"1e-3", "0.001"}, {"2.0 << 1", "4"},
                           {"9223372036854775807", "9223372036854775807"}));
    expect_errors(EXAMPLES({"010", "leading zero"}, {"1e-999", "too small"},
                           {"12abc", "not a number"}, {"1.2.3", "not a number"},
                           {"1,000", "1_000_000"}));
}

TEST(precedence_is_that_of_python) {
    expect_values(EXAMPLES(
        {"2 + 3 * 4", "14"}, {"10 - 3 - 2", "5"}, {"-2^2", "-4"}, {"2^3^2", "512"},
        {"2 ** -1", "0.5"}, {"1 << 2 + 1", "8"}, {"not 1 == 2", "1"}, {"1 or 0 and 0", "1"},
        {"1 < n < 5", "0"}, {"1 < n <= 10 < 11", "1"}, {"1 < n in [1]", "0"},
        {"1 if 0 else 2 if 0 else 3", "3"}, {"n in [1, 5 * 2]", "1"}, {"n not in (1, 2)", "1"}));
}

TEST(division_is_exact_or_rounds_down) {
    expect_values(EXAMPLES({"7 / 2", "3.5"}, {"7 // 2", "3"}, {"-7 // 2", "-4"}, {"-7 % 3", "2"},
                           {"7 % -3", "-2"}, {"7.5 // 2", "3"}, {"-1 >> 70", "-1"},
                           {"(2^62 + 2) / 2", "2305843009213693953"}));
    expect_errors(EXAMPLES({"1 / 0", "zero"}, {"1 // 0", "zero"}, {"1 % (n - 10)", "zero"}));
}

TEST(overflow_is_an_error) {
    expect_values(EXAMPLES({"2^62 - 1 + 2^62", "9223372036854775807"},
                           {"(-2)^63", "-9223372036854775808"}, {"(-2)^63 % -1", "0"}));
    expect_errors(EXAMPLES({"2^64", "overflow"}, {"2^63 + 2^63", "overflow"},
                           {"2^32 * 2^32", "overflow"}, {"1 << 64", "overflow"},
                           {"2^65 // 4", "overflow"}, {"2^64 * 2^64 - 1", "overflow"},
                           {"-2^63 - 1", "overflow"}, {"18446744073709551616", "overflow"},
                           {"18000000TiB", "overflow"}, {"1e308 * 10", "finite"}));
}

TEST(integers_reach_the_top_of_uint64) {
    expect_values(EXAMPLES({"2^64 - 1", "18446744073709551615"}, {"1 << 63", "9223372036854775808"},
                           {"0xFFFFFFFFFFFFFFFF >> 60", "15"}, {"2^63 + 1 > 2^63", "1"},
                           {"2^63 > -1", "1"}, {"(2^64 - 1) % 10", "5"},
                           {"abs((-2)^63)", "9223372036854775808"},
                           {"-9223372036854775808", "-9223372036854775808"}));
}

TEST(a_minus_sign_changes_only_the_sign) {
    expect_values(EXAMPLES({"-0.0", "-0.0"}, {"-0", "0"}, {"--0.0", "0"}, {"0 - 0.0", "0"},
                           {"-0.0 * 3", "-0.0"}, {"abs(-0.0)", "0"}, {"floor(-0.0)", "0"},
                           {"-0.0 == 0", "1"}, {"-1.0000000000000002", "-1.0000000000000002"},
                           {"-.inf", "-inf"}, {"--.Inf", "inf"}, {"-.nan", "nan"}));
    expect_errors(EXAMPLES({"-layout", "word"}, {"1 - .inf", "word"}));
}

TEST(a_compiler_gets_a_floating_constant_where_a_point_was_written) {
    static const struct example examples[] = {
        {"2.0", "2.0"},
        {"1.0e5", "100000.0"},
        {"1e6", "1000000"},
        {"1.5KiB", "1536"},
        {"0.5 * 4", "2.0"},
        {"1e-3 * 2000", "2.0"},
        {"10 / 3 * 3", "10"},
        {"8 / 2", "4"},
        {"5.0 // 2", "2"},
        {"ceil(0.5 * 4)", "2"},
        {"sqrt(4.0)", "2.0"},
        {"-3.0", "-3.0"},
        {"1e30", "1e+30"},
        {"2^63", "9223372036854775808UL"},
        {"-2^63", "(-9223372036854775807-1)"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct error error = {0};
        struct value value;
        struct text code = {0};
        assert_true(expr_constant(&arena, examples[i].text, (struct location){0}, &value, &error));
        value_print_code(&code, value);
        assert_string_equal(text_finish(&code, &arena), examples[i].outcome);
    }
    arena_release(&arena);
}

TEST(functions) {
    expect_values(EXAMPLES({"min(3, n, 2)", "2"}, {"max(3, n, 2.5)", "10"}, {"abs(-1.5)", "1.5"},
                           {"ceil(2.1)", "3"}, {"floor(-2.1)", "-3"}, {"sqrt(16) << 1", "8"},
                           {"log2(1024)", "10"}, {"ceil_div(n, 4)", "3"}, {"ceil_div(8, 4)", "2"},
                           {"sizeof(half)", "2"}, {"sizeof('unsigned long')", "8"}));
    expect_errors(EXAMPLES({"sqrt(-1)", "finite"}, {"log2(0)", "finite"}, {"min(1)", "two or more"},
                           {"sizeof(n)", "type"}, {"cieldiv(1, 2)", "ceil_div"}));
}

TEST(only_the_chosen_branch_is_evaluated) {
    expect_values(EXAMPLES({"1 if n else 1 / 0", "1"}, {"0 and 1 / 0", "0"}, {"1 or 1 / 0", "1"}));
}

TEST(words_are_checked_against_their_axis) {
    expect_values(EXAMPLES({"layout == rows", "1"}, {"columns == layout", "0"},
                           {"layout in [columns, 'rows']", "1"},
                           {"float if layout == rows else double", "float"}));
    expect_errors(EXAMPLES({"layout == colums", "did you mean 'columns'"},
                           {"layout != 'diagonal'", "not a value"}, {"layout + 1", "word"},
                           {"layuot", "did you mean 'layout'"}));
}

TEST(an_absent_value_satisfies_only_inequality) {
    expect_values(EXAMPLES({"absent + 1", ""}, {"absent < 1", "0"}, {"absent >= 1", "0"},
                           {"absent == 1", "0"}, {"absent != 1", "1"}));
}

TEST(habits_from_c_get_a_hint) {
    expect_errors(EXAMPLES({"1 && 2", "'and'"}, {"1 || 2", "'or'"}, {"!n", "'not'"},
                           {"n = 1", "'=='"}, {"n ? 1 : 2", "if condition else"}, {"$n", "no '$'"},
                           {"(n", "')'"}, {"1 if n", "'else'"}, {"'n", "quote"}, {"", "a value"},
                           {"???", "filled in"}));
}

TEST(an_error_points_at_its_column) {
    struct arena arena = {0};
    struct error error = {0};
    assert_null(evaluate(&arena, "n + 2 * size", &error));
    assert_int_equal(error.column, 9);
    arena_release(&arena);
}

TEST(deep_nesting_is_refused) {
    static char text[100000];
    for (const char *opener = "(-"; *opener; opener++) {
        memset(text, *opener, sizeof text - 1);
        expect_errors(EXAMPLES({text, "terms"}));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_several_spellings),
        cmocka_unit_test(precedence_is_that_of_python),
        cmocka_unit_test(division_is_exact_or_rounds_down),
        cmocka_unit_test(overflow_is_an_error),
        cmocka_unit_test(integers_reach_the_top_of_uint64),
        cmocka_unit_test(a_minus_sign_changes_only_the_sign),
        cmocka_unit_test(a_compiler_gets_a_floating_constant_where_a_point_was_written),
        cmocka_unit_test(functions),
        cmocka_unit_test(only_the_chosen_branch_is_evaluated),
        cmocka_unit_test(words_are_checked_against_their_axis),
        cmocka_unit_test(an_absent_value_satisfies_only_inequality),
        cmocka_unit_test(habits_from_c_get_a_hint),
        cmocka_unit_test(an_error_points_at_its_column),
        cmocka_unit_test(deep_nesting_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
