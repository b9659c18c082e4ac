/* The cases as tables: the fastest few, or all of them. */
#pragma once

#include "report/document/document.h"
#include "report/sheet.h"

/* About `most` cases: for each set of rivals, the fastest of each kind and then the next fastest.
 * Adds nothing if no case has times. */
void cases_add_fastest(const struct sheet *sheet, size_t most, struct document *document);
void cases_add_all(const struct sheet *sheet, struct document *document);

/* Columns that tell cases apart, and a row's cells under them. */
void cases_add_key_columns(const struct sheet *sheet, key_list keys, struct table *table);
void cases_add_key_cells(const struct sheet *sheet, const struct row *row, key_list keys,
                         struct table *table);
