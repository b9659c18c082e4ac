#include "base/text.h"
#include "experiment/inherit.h"
#include "unit.h"

static struct arena arena;

static const struct node *parse(const char *text, struct error *error) {
    struct origin *origin = arena_new(&arena, 1, sizeof *origin);
    *origin = (struct origin){"test.yaml", .text = text};
    return node_parse(&arena, origin, error);
}

static const struct node *tree(const char *text) {
    struct error error = {0};
    const struct node *root = parse(text, &error);
    if (!root)
        fail_msg("%s: %s", text, error.message);
    return root;
}

static bool same(const struct node *a, const struct node *b) {
    if (!a || !b)
        return a == b;
    bool equal = a->kind == b->kind && string_equal(a->text, b->text) &&
                 a->items.count == b->items.count && a->entries.count == b->entries.count;
    for (size_t i = 0; equal && i < a->items.count; i++)
        equal = same(a->items.items[i], b->items.items[i]);
    EACH(entry, a->entries)
        equal = equal && same(entry->value, node_get(b, entry->key->text));
    return equal;
}

static void expect_refused(const char *text, unsigned line, const char *part) {
    struct error error = {0};
    assert_null(parse(text, &error));
    expect_error(&error, part);
    assert_int_equal(error.line, line);
}

static void expect_merge(const char *base, const char *changes, const char *wanted) {
    if (!same(section_merge(&arena, tree(base), tree(changes)), tree(wanted)))
        fail_msg("%s with %s is not %s", base, changes, wanted);
}

TEST(nodes_know_where_they_were_written) {
    const struct node *value = node_get(node_get(tree("# note\na:\n  b:   7\n"), "a"), "b");
    assert_int_equal(value->at.line, 3);
    assert_int_equal(value->at.column, 8);
}

TEST(words_stay_words) {
    const struct node *root = tree("\xef\xbb\xbf{a: no, b: 1.10, c: '~', d: ~}\r\n");
    assert_string_equal(node_get_text(root, "a"), "no");
    assert_string_equal(node_get_text(root, "b"), "1.10");
    assert_string_equal(node_get_text(root, "c"), "~");
    assert_null(node_get(root, "d"));
}

TEST(own_keys_win_over_merged_ones_and_earlier_over_later) {
    const struct node *root =
        tree("p: &p {a: 1, b: 1}\nq: &q {b: 2, c: 2}\nr: {<<: [*p, *q], a: 3}\n");
    assert_true(same(node_get(root, "r"), tree("{a: 3, b: 1, c: 2}")));
}

TEST(pitfalls_are_named) {
    expect_refused("a: 1\nb: 2\na: 3\n", 3, "repeated");
    expect_refused("a:\n  - ! b\n", 2, "not a");
    expect_refused("a: {b: ceil_div(n, 4)}\n", 1, "quotes");
    expect_refused("a: [1, min(n, 4)]\n", 1, "quotes");
    expect_refused("a: 1\n---\nb: 2\n", 2, "second");
    expect_refused("a:\n\tb: 1\n", 2, "spaces");
    expect_refused("a: 1\nb: caf\xe9\n", 2, "UTF-8");
    expect_refused("a: \"x\\0y\"\n", 1, "NUL");
    expect_refused("a: &a [*a]\n", 1, "anchor");
    expect_refused("a: {<<: 1}\n", 1, "merges maps");
}

TEST(small_files_cannot_describe_huge_trees) {
    struct text text = {0};
    text_add(&text, "[&0 x");
    for (int level = 0; level < 40; level++)
        text_format(&text, ", &%d [*%d, *%d]", level + 1, level, level);
    text_add(&text, "]");
    expect_refused(text_finish(&text, &arena), 1, "expands");
    expect_refused(memset(arena_new(&arena, 1001, 1), '[', 1000), 1, "deeper");
}

TEST(a_variant_changes_what_is_around_it_by_one_rule) {
    expect_merge("{params: {a: 1, b: 2}}", "{params: {b: 3}}", "{params: {a: 1, b: 3}}");
    expect_merge("{flags: [a, b]}", "{flags: [c]}", "{flags: [c]}");
    expect_merge("{params: {a: 1, b: 2}}", "{params: {a: ~}}", "{params: {b: 2}}");
    expect_merge("{where: [a]}", "{where: b}", "{where: [a, b]}");
    expect_merge("{launch: {items: 9, block: 2}}", "{launch: {grid: 3}}",
                 "{launch: {grid: 3, block: 2}}");
    expect_merge("{launch: {grid: 9}}", "{launch: {items: 3}}", "{launch: {items: 3}}");
}

TEST(a_range_and_an_init_are_replaced_whole) {
    expect_merge("{params: {a: {from: 1, to: 9, step: 2}}}", "{params: {a: {from: 2, to: 4}}}",
                 "{params: {a: {from: 2, to: 4}}}");
    expect_merge("{buffers: {a: {type: int, init: {file: x}}}}",
                 "{buffers: {a: {init: {formula: i}}}}",
                 "{buffers: {a: {type: int, init: {formula: i}}}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_know_where_they_were_written),
        cmocka_unit_test(words_stay_words),
        cmocka_unit_test(own_keys_win_over_merged_ones_and_earlier_over_later),
        cmocka_unit_test(pitfalls_are_named),
        cmocka_unit_test(small_files_cannot_describe_huge_trees),
        cmocka_unit_test(a_variant_changes_what_is_around_it_by_one_rule),
        cmocka_unit_test(a_range_and_an_init_are_replaced_whole),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_release(&arena);
    return failed;
}
