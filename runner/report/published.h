/* Shows published numbers beside measured ones, as a table and as a chart. */
#pragma once

#include "analysis/published/published.h"
#include "render/chart/chart.h"
#include "render/document/document.h"

void published_add_section(const struct dataset *data, const struct published_match *match,
                           struct document *document);
/* For the terminal: only the notes on rows that match no case. */
void published_add_notes(published_matches matches, struct document *document);
void published_add_chart(const struct dataset *data, const struct published_match *match,
                         struct style style, chart_list *charts);
