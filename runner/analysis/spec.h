/* What an experiment asks of its report: plots, claims and published tables. */
#pragma once

#include "analysis/claims/claim.h"
#include "analysis/published/published.h"
#include "experiment/experiment.h"
#include "render/chart/draw.h"
#include "report/plots/plot.h"

struct report_spec {
    bool names_plots; /* if only with an empty list */
    LIST(struct plot) plots;
    LIST(struct claim) claims;
    LIST(struct published) published;
    string_list files; /* that these read, as written */
};

bool report_spec_read(const struct dataset *data, const struct experiment *experiment,
                      struct report_spec *spec, struct error *error);

/* These go on after an expression that cannot be evaluated, and then give the first such error. */
bool report_spec_judge(const struct dataset *data, const struct report_spec *spec,
                       struct claim_results *claims, published_matches *matches,
                       struct error *error);
bool report_spec_charts(const struct dataset *data, const struct report_spec *spec,
                        const char *title, chart_list *charts, struct figure_set *figures,
                        struct error *error);
