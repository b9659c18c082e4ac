/* Cases in words: what tells them apart, and no more. */
#pragma once

#include "report/sheet.h"

/* The distinct values of a column other than none: numbers ascending, then words as they come. */
value_list column_values(const struct sheet *sheet, row_list rows, const struct column *column);
/* Puts values in that order, and drops repeats and nones. */
value_list values_distinct(struct arena *arena, value_list values);

/* The axes that have several values in these rows. The device is left out where the backend
 * implies it. */
key_list axes_varying(const struct sheet *sheet, row_list rows);
/* Whether rows that agree on `keys` always agree on `column`. */
bool keys_determine(const struct sheet *sheet, row_list rows, key_list keys,
                    const struct column *column);

/* Such as "tiled, cuda, block=256". */
NEVER_NULL const char *describe_row(const struct sheet *sheet, const struct row *row,
                                    key_list keys);
/* What sets some rows apart from all of them, such as "cuda, block=2048 to 65536". */
NEVER_NULL const char *describe_rows(const struct sheet *sheet, row_list rows, key_list keys);
/* The devices that ran the rows, such as "cuda on NVIDIA H100". */
NEVER_NULL const char *describe_devices(const struct sheet *sheet, row_list rows);
/* A title, with each $name or ${name} replaced by its values in the rows. */
NEVER_NULL const char *describe_title(const struct sheet *sheet, row_list rows, const char *title);

/* Such as "1 case" and "3 cases". */
NEVER_NULL const char *describe_count(struct arena *arena, size_t count, const char *noun);
/* Such as "12.1 to 12.5 us"; empty without an interval. */
NEVER_NULL const char *describe_interval(struct arena *arena, struct estimate time);
/* A number in the unit of a measure, such as "1.20 ms" or "850 GB/s"; empty for NaN. */
NEVER_NULL const char *describe_measure(struct arena *arena, enum measure measure, double number);
