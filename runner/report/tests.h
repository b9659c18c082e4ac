/* Turns cases, claims and comparisons into the tests of a JUnit file. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/compare/gate.h"
#include "report/suite.h"

/* Each adds to the suite's last member, if the suite keeps tests. */
void tests_add_cases(const struct dataset *data, const struct analysis *analysis,
                     struct suite *suite);
void tests_add_claims(const struct analysis *analysis, struct suite *suite);
void tests_add_comparison(const struct comparison *comparison, const struct gate *gate,
                          struct suite *suite);
