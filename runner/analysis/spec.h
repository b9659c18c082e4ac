/* What an experiment asks of its report: plots, claims and published tables. */
#pragma once

#include "analysis/claims/claim.h"
#include "analysis/published/published.h"
#include "experiment/experiment.h"
#include "render/chart/draw.h"
#include "report/plots/plot.h"

struct agenda {
    bool names_plots; /* if only with an empty list */
    LIST(struct plot) plots;
    LIST(struct claim) claims;
    LIST(struct published) published;
    string_list files; /* that these read, as written */
};

bool agenda_read(const struct sheet *sheet, const struct experiment *experiment,
                 struct agenda *agenda, struct error *error);

/* These go on after an expression that cannot be evaluated, and then give the first such error. */
bool agenda_judge(const struct sheet *sheet, const struct agenda *agenda, struct rulings *rulings,
                  encounter_list *encounters, struct error *error);
bool agenda_charts(const struct sheet *sheet, const struct agenda *agenda, const char *title,
                   chart_list *charts, struct gallery *gallery, struct error *error);
