/* Test results as JUnit XML, which CI servers show. */
#pragma once

#include "base/error.h"

enum junit_outcome { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_OUTCOME_COUNT };

struct junit_test {
    const char *group, *name;
    enum junit_outcome outcome;
    const char *message;
    double time_s; /* 0 if it has none */
};

struct junit_suite {
    const char *name;
    LIST(struct junit_test) tests;
};

typedef LIST(struct junit_suite) junit_suites;

bool junit_write(junit_suites suites, const char *path, struct error *error);
