/* Findings: a few sentences on what the times show, whatever the experiment claims. */
#pragma once

#include "analysis/dataset/folder.h"

struct finding {
    const char *subject; /* the cases that it is about */
    const char *topic, *sentence;
};

typedef LIST(struct finding) finding_list;

/* For each device: its knees, and what decides the time of a few of its problems. */
finding_list findings_of(const struct results_folder *folder, struct arena *arena);
