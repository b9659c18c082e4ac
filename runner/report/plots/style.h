/* Reads `style`: a figure's size, font and colours. */
#pragma once

#include "experiment/fields.h"
#include "render/chart/chart.h"

extern const struct field style_fields[];
extern const char *const legend_names[LEGEND_NONE + 1];

/* Changes `style` by the keys of `node`, which may be NULL. */
bool style_read(const struct node *node, struct style *style, struct error *error);
