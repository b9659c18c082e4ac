#include "render/document/junit.h"

#include "base/file.h"
#include "render/document/markup.h"
#include "render/document/printable.h"

static void write_test(FILE *stream, const char *suite, const struct junit_test *test) {
    static const char *const tags[] = {"system-out", "failure", "error", "skipped"};
    struct arena arena = {0};
    const char *tag = tags[test->outcome], *message = printable(&arena, test->message);
    markup_write(stream, "    <testcase classname=\"", suite, ".");
    markup_write(stream, "", test->group, "\"");
    markup_write(stream, " name=\"", printable(&arena, test->name), "\"");
    fprintf(stream, " time=\"%.9f\"><%s", test->time_s, tag);
    if (test->outcome != JUNIT_PASSED)
        markup_write(stream, " message=\"", message, "\"");
    markup_write(stream, ">", message, "");
    fprintf(stream, "</%s></testcase>\n", tag);
    arena_release(&arena);
}

static void write_suite(FILE *stream, const struct junit_suite *suite) {
    struct arena arena = {0};
    const char *name = printable(&arena, suite->name);
    size_t counts[JUNIT_OUTCOME_COUNT] = {0};
    EACH(test, suite->tests)
        counts[test->outcome]++;
    markup_write(stream, "  <testsuite name=\"", name, "\"");
    fprintf(stream, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            suite->tests.count, counts[JUNIT_FAILURE], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED]);
    EACH(test, suite->tests)
        write_test(stream, name, test);
    fputs("  </testsuite>\n", stream);
    arena_release(&arena);
}

bool junit_write(junit_suites suites, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ksweep\">\n",
          draft.stream);
    EACH(suite, suites)
        write_suite(draft.stream, suite);
    fputs("</testsuites>\n", draft.stream);
    return file_draft_commit(&draft, error);
}
