/* A suite: the experiments, runs or comparisons that one command works through. It keeps how each
 * ended, for a summary, an index page and a JUnit file. */
#pragma once

#include "render/chart/draw.h"
#include "render/document/junit.h"

struct suite_member {
    const char *name;
    enum exit_status status;
    const char *ending; /* in words; NULL until it has ended */
    /* These are NULL until a page has been written. */
    const char *folder, *page, *headline;
    struct figure figure; /* the page's first, if it has one */
};

/* A zeroed one is empty. */
struct suite {
    struct arena arena;
    const char *junit_path; /* without it, no tests are kept */
    bool is_quiet;          /* its summary leaves out the members that ended well */
    LIST(struct suite_member) members;
    junit_suites tests; /* one for each member */
};

/* The next three functions are about the member that began last. They copy their texts. */
void suite_begin(struct suite *suite, const char *name);
void suite_set_page(struct suite *suite, const char *folder, const char *page, const char *headline,
                    const struct figure_set *figures);
void suite_add_test(struct suite *suite, struct junit_test test);
/* Prints the error, if the status has one. */
void suite_end(struct suite *suite, enum exit_status status, const struct error *error);
/* Adds a member that was never started. */
void suite_skip(struct suite *suite, const char *name);

/* Writes the JUnit file. Writes index.html into `index_folder`, unless that is NULL. With
 * several members, prints how each ended. Releases the suite, and returns the worst status. */
enum exit_status suite_finish(struct suite *suite, const char *index_folder, struct error *error);
