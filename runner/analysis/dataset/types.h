/* Expressions over a sheet, checked before there are results: a word cannot be a number. */
#pragma once

#include "analysis/dataset/dataset.h"

enum use { USE_ANY, USE_NUMBER, USE_CONDITION };

/* Of a bound expression. It passes whatever some case could evaluate. */
bool types_check(const struct dataset *data, const struct expr *expr, enum use use,
                 struct error *error);
/* Parses, binds and checks. A NULL node gives a NULL expression. */
bool types_read(const struct dataset *data, const struct node *node, enum use use,
                struct expr **expr, struct error *error);
