/* Fills the tables that an experiment asks for, and writes their files. */
#pragma once

#include "render/document/document.h"
#include "report/tables/spec.h"

struct pivot_table {
    const char *name;
    struct table table; /* without rows if no case is selected */
    const char *caption;
};

typedef LIST(struct pivot_table) pivot_tables;

bool pivot_table_fill(const struct dataset *data, const struct table_spec *spec,
                      struct pivot_table *pivot, struct error *error);
/* A table of more than `most` rows is only named. */
void pivot_table_add(const struct pivot_table *pivot, size_t most, struct document *document);
/* Writes NAME.tex, NAME.md and NAME.csv into tables/ in `folder`. */
bool pivot_table_write(const struct pivot_table *pivot, const char *folder, struct error *error);
