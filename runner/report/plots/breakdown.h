/* Where a case's time goes: compiling, transfers and each of its steps. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "render/chart/chart.h"

enum breakdown_part { PART_COMPILE, PART_UPLOAD, PART_STEPS, PART_DOWNLOAD, PART_COUNT };
extern const char *const part_names[PART_COUNT];

/* A set of parts has a bit for each. */
enum { PARTS_OF_STEPS = 1 << PART_STEPS, PARTS_ALL = (1 << PART_COUNT) - 1 };

/* Reads a plot's `parts`. NULL names them all. */
bool breakdown_read_parts(struct arena *arena, const struct node *node, unsigned *parts,
                          struct error *error);

/* Takes a chart with one series of times. That series becomes the totals, and each name of a part
 * or a step gets one after it, whose points have their length as `value` and end at `across`. */
void breakdown_split(const struct dataset *data, unsigned parts, struct chart *chart);
