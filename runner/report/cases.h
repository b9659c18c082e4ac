/* Adds tables of cases to a document: the top cases, or all of them. */
#pragma once

#include "analysis/top_cases.h"
#include "render/document/document.h"

/* Their times, and their columns from `observe`. */
void cases_add_fastest(const struct dataset *data, const struct top_cases *top, bool has_one_unit,
                       struct document *document);
void cases_add_limits(const struct dataset *data, const struct top_cases *top,
                      struct document *document);
void cases_add_all(const struct dataset *data, struct document *document);
