/* Published tables: someone else's figures, set beside this run's and judged against them. */
#pragma once

#include "analysis/claims/verdict.h"
#include "analysis/published/table.h"
#include "render/chart/chart.h"
#include "render/document/document.h"

enum match { MATCH_ORDER, MATCH_RATIO, MATCH_ABSOLUTE, MATCH_NONE };
extern const char *const match_names[MATCH_NONE], *const decimal_mark_names[2];

struct published {
    const char *name; /* the file's stem */
    const char *says, *source, *device;
    struct published_table table;
    struct expr *cases;
    enum match match;
    bool is_required;
    double within; /* a fraction */
};

/* A published row beside the fastest case that matches it. */
struct pairing {
    const struct published_row *theirs;
    const struct row *row; /* which may have no times; NULL if nothing matches */
    struct pick pick;
    struct estimate ours;  /* in the table's measure */
    struct estimate ratio; /* ours over theirs, each over its mean where only ratios carry over */
    enum verdict verdict;
};

/* A table beside the cases of one device. */
struct encounter {
    const struct published *published;
    const char *group;
    row_list rows;
    LIST(struct pairing) pairings;
    double our_mean, their_mean; /* geometric, of the judged rows; 1 for absolute figures */
};

typedef LIST(struct encounter) encounter_list;

extern const struct field published_fields[];

/* Reads an entry of `published`, whose fields are checked and whose table is at `path`. */
bool published_read(const struct sheet *sheet, const struct node *node, const char *path,
                    struct published *published, struct error *error);
/* Adds an encounter for each device that has a matching case, or else one with none; with `match`,
 * a ruling too. */
bool published_judge(const struct sheet *sheet, const struct published *published,
                     encounter_list *encounters, struct rulings *rulings, struct error *error);

bool pairing_is_judged(const struct pairing *pairing);
bool published_is_relative(const struct published *published);
/* The settings of a published row under some of the table's keys, such as "memory=shared". */
NEVER_NULL const char *published_row_name(struct arena *arena, const struct published_table *table,
                                          const struct published_row *row, key_list keys);

/* Sets each pairing's ratio and verdict, and gives the verdict on all. */
struct judgement encounter_weigh(const struct sheet *sheet, struct encounter *encounter);
void encounter_chart(const struct sheet *sheet, const struct encounter *encounter,
                     chart_list *charts);
void encounter_tabulate(const struct sheet *sheet, const struct encounter *encounter,
                        struct document *document);
/* What to tell the reader about rows that match no case, or NULL if all do. */
const char *encounter_unmatched(struct arena *arena, const struct encounter *encounter);
