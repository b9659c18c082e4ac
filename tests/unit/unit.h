/* cmocka, with the headers that it needs first and a few more assertions. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline void expect_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' lacks '%s'", text, part);
}

static inline void expect_between(double number, double least, double most) {
    if (!(number >= least && number <= most))
        fail_msg("%.17g is not between %.17g and %.17g", number, least, most);
}

static inline void expect_near(double number, double wanted, double slack) {
    expect_between(number, wanted - slack, wanted + slack);
}

/* `part` may be in the message or in the hint. */
static inline void expect_error(const struct error *error, const char *part) {
    if (!strstr(error->hint, part))
        expect_contains(error->message, part);
}
