/* What each kind of finding is drawn from. Private to finding/. */
#pragma once

#include "report/finding/findings.h"
#include "report/finding/profile.h"

/* Into one device. */
struct inquiry {
    const struct results_folder *folder;
    const struct sheet *sheet; /* with an arena that does not outlast the inquiry */
    row_list rows;
    bool is_sample; /* some cases were never measured, so no value is known at its best */
    finding_list *findings;
};

/* One problem's rivals. */
struct contest {
    const char *name;
    row_list rows; /* with intervals */
    const struct row *best;
    row_list kin; /* those of the best case's variant */
    struct margin margin;
};

PRINTF_LIKE(4)
void inquiry_find(const struct inquiry *inquiry, const char *subject, const char *topic,
                  const char *format, ...);
/* The device, and the axes that set these rows apart from its others. */
NEVER_NULL const char *inquiry_name(const struct inquiry *inquiry, row_list rows);

/* Where time stops being flat as the problem grows. */
void find_knees(const struct inquiry *inquiry);
/* Which axes matter and by how much, and which do not. */
void find_effects(const struct inquiry *inquiry, const struct contest *contest);
/* Whether memory, arithmetic or launching bounds the best case. */
void find_bound(const struct inquiry *inquiry, const struct contest *contest);
/* Where a better case may lie that the ranges left out. */
void find_gaps(const struct inquiry *inquiry, const struct contest *contest);
