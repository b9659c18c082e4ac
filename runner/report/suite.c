#include "report/suite.h"

#include <string.h>

#include "base/file.h"

static struct suite_member *last_member(struct suite *suite) {
    return &suite->members.items[suite->members.count - 1];
}

void suite_begin(struct suite *suite, const char *name) {
    name = arena_string(&suite->arena, name);
    LIST_ADD(&suite->arena, suite->members, (struct suite_member){.name = name});
    LIST_ADD(&suite->arena, suite->tests, (struct junit_suite){.name = name});
}

void suite_set_page(struct suite *suite, const char *folder, const char *page, const char *headline,
                    const struct figure_set *figures) {
    struct arena *arena = &suite->arena;
    struct suite_member *member = last_member(suite);
    member->folder = arena_string(arena, folder);
    member->page = arena_string(arena, page);
    member->headline = arena_string(arena, headline);
    const struct figure *first = figures->drawn.items;
    if (first)
        member->figure =
            (struct figure){arena_string(arena, first->name), arena_string(arena, first->caption),
                            first->lacks_heading, first->extension};
}

void suite_add_test(struct suite *suite, struct junit_test test) {
    test.name = arena_string(&suite->arena, test.name);
    test.message = arena_string(&suite->arena, test.message);
    LIST_ADD(&suite->arena, suite->tests.items[suite->tests.count - 1].tests, test);
}

void suite_end(struct suite *suite, enum exit_status status, const struct error *error) {
    static const char *const meanings[] = {"all well", "a case or a claim failed", "refused",
                                           "nothing could be measured or stored"};
    struct suite_member *member = last_member(suite);
    bool has_error = status != EXIT_OK && *error->message;
    member->status = status = error_exit_status(error, status);
    member->ending = status >= EXIT_SIGNAL_BASE ? "interrupted"
                     : has_error
                         ? arena_format(&suite->arena, "%s: %s", meanings[status], error->message)
                         : meanings[status];
    fflush(stdout);
    if (has_error)
        error_print(error, stderr);
    /* A JUnit file never looks well when the exit status is not. */
    const struct junit_suite *own = &suite->tests.items[suite->tests.count - 1];
    if (status > EXIT_CASE_FAILED ||
        (status && !LIST_ANY(test, own->tests, test->outcome == JUNIT_FAILURE)))
        suite_add_test(suite, (struct junit_test){"command", "exit status", JUNIT_ERROR,
                                                  .message = member->ending});
}

void suite_skip(struct suite *suite, const char *name) {
    suite_begin(suite, name);
    last_member(suite)->ending = "not started";
    suite_add_test(suite, (struct junit_test){"command", "exit status", JUNIT_SKIPPED,
                                              .message = "not started"});
}

static enum exit_status suite_status(const struct suite *suite) {
    enum exit_status worst = EXIT_OK;
    EACH(member, suite->members)
        worst = member->status > worst ? member->status : worst;
    return worst;
}

static bool write_index(struct suite *suite, const char *folder, struct error *error) {
    struct arena *arena = &suite->arena;
    struct document document = document_new(arena, "Experiments");
    struct table table = {.arena = arena};
    table_add_column(&table, "experiment", false);
    table_add_column(&table, "outcome", false);
    table_add_column(&table, "cases", false);
    EACH(member, suite->members) {
        table_add_row(&table, member->status ? TONE_BAD : TONE_PLAIN, false);
        struct cell *name = table_add_text(&table, member->name);
        if (member->page && file_exists(path_join(arena, member->folder, member->page)))
            name->link =
                path_join(arena, path_between(arena, folder, member->folder), member->page);
        table_add_text(&table, member->ending);
        table_add_text(&table, member->headline ? member->headline : "");
    }
    document_add_table(&document, table);
    EACH(member, suite->members)
        if (member->figure.name)
            figure_add(&member->figure, path_between(arena, folder, member->folder), &document);
    return document_write_html(&document, path_join(arena, folder, "index.html"), error);
}

static void print_endings(const struct suite *suite) {
    int width = 0;
    EACH(member, suite->members)
        width = (int)strlen(member->name) > width ? (int)strlen(member->name) : width;
    if (!suite->is_quiet || suite_status(suite))
        printf("\nSummary\n");
    EACH(member, suite->members)
        if (!suite->is_quiet || member->status)
            printf("  %-*s  %s\n", width, member->name, member->ending);
}

enum exit_status suite_finish(struct suite *suite, const char *index_folder, struct error *error) {
    struct arena *arena = &suite->arena;
    bool has_index = index_folder && LIST_ANY(member, suite->members, member->page);
    bool ok = (!has_index ||
               (folder_create(index_folder, error) && write_index(suite, index_folder, error))) &&
              (!suite->junit_path || (folder_create(path_folder(arena, suite->junit_path), error) &&
                                      junit_write(suite->tests, suite->junit_path, error)));
    if (has_index && ok)
        printf("\nIndex: %s\n", path_join(arena, index_folder, "index.html"));
    if (suite->members.count > 1)
        print_endings(suite);
    enum exit_status status = suite_status(suite);
    arena_release(arena);
    return ok || status > EXIT_NOTHING_MEASURED ? status : EXIT_NOTHING_MEASURED;
}
