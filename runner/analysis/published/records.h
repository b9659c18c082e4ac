/* A CSV file as spreadsheets and people save it, cut into cells. Private to published/. */
#pragma once

#include "base/error.h"

struct record_cell {
    const char *text; /* without quotes, or spaces around it */
    struct location at;
};

typedef LIST(struct record_cell) record;
typedef LIST(record) record_list;

/* The file as UTF-8 with plain line feeds, from UTF-8, UTF-16 or Windows-1252. */
const struct origin *records_load(struct arena *arena, const char *path, struct error *error);
/* Leaves out blank lines, and lines of empty cells. */
record_list records_split(struct arena *arena, const struct origin *file, char separator);
