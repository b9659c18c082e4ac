/* Prints the winners of a run in the forms that people and programs use. */
#pragma once

#include "analysis/winners.h"
#include "plan/plan.h"

struct setting {
    const char *name;
    struct value value;
};

typedef LIST(struct setting) setting_list;

enum setting_kind { SETTING_PARAM, SETTING_DEFINE, SETTING_LAUNCH, SETTING_KIND_COUNT };

/* A winner, with all that it takes to build and launch it. */
struct recipe {
    struct winner winner;
    struct program program;
    setting_list settings[SETTING_KIND_COUNT];
};

struct best {
    const struct dataset *data;
    const char *name; /* of the experiment */
    double within;    /* or 0 */
    struct winners winners;
    LIST(struct recipe) recipes; /* one for each winner */
};

/* Fills in the recipes, from the members before them. */
bool best_add_recipes(struct best *best, const struct plan *plan, struct error *error);
/* Such as "n=1024, cuda"; empty if there is one winner. */
NEVER_NULL const char *best_describe_problem(const struct best *best, const struct recipe *recipe);
NEVER_NULL const char *value_as_code(struct arena *arena, struct value value);

void best_print_table(const struct best *best, FILE *stream);
void best_print_json(const struct best *best, FILE *stream);
void best_print_flags(const struct best *best, FILE *stream);
void best_print_header(const struct best *best, FILE *stream);
