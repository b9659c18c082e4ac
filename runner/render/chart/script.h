/* Writes a chart as a gnuplot script and its data, which anyone can edit and run again. */
#pragma once

#include "render/chart/chart.h"

/* Composes NAME.gp and NAME.dat, and returns a caption that says what they draw. Do not use the
 * chart's series and notes afterwards. */
const char *script_compose(struct arena *arena, struct chart *chart, struct text *script,
                           struct text *data);

/* Adds a gnuplot string that means `string` and nothing else. */
void script_quote(struct text *script, const char *string);
