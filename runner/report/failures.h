/* Cases without times, grouped by cause, and reasons to doubt those with times. */
#pragma once

#include "analysis/table/result_table.h"
#include "render/document/document.h"

/* `is_expected` has an entry for each row. Lists at most `most` causes, the failures first. */
void troubles_add_causes(const struct sheet *sheet, const bool *is_expected, const char *folder,
                         size_t most, struct document *document);
void troubles_add_warnings(const struct sheet *sheet, struct document *document);
