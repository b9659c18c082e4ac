/* The cases as tables: a shortlist, or all of them. */
#pragma once

#include "render/document/document.h"
#include "report/top_cases.h"

/* With what was observed of them. */
void cases_add_fastest(const struct sheet *sheet, const struct shortlist *list,
                       struct document *document);
void cases_add_limits(const struct sheet *sheet, const struct shortlist *list,
                      struct document *document);
void cases_add_all(const struct sheet *sheet, struct document *document);
