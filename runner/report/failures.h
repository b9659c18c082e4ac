/* Cases without times, grouped by cause, and reasons to doubt those with times. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "render/document/document.h"

/* `is_expected` has an entry for each row. Lists at most `most` causes, the failures first. */
void failures_add(const struct dataset *data, const bool *is_expected, const char *folder,
                  size_t most, struct document *document);
void warnings_add(const struct dataset *data, struct document *document);
