/* Text with $name or ${name} in it: kernel names, flags and paths. $$ is a dollar sign. */
#pragma once

#include "job/job.h"
#include "plan/symbols/bindings.h"
struct template_part {
    const char *text;
    struct expr *name; /* follows the text, if not NULL */
};

struct template {
    struct location at;
    LIST(struct template_part) parts; /* empty where the file has no such key */
};

typedef LIST(struct template) template_list;

/* A NULL node leaves the template empty, as a failure does. */
bool template_parse(const struct lookup_scope *lookup, const struct node *node,
                    struct template *template, struct error *error);
void template_mark(const struct template *template, const struct symbols *symbols, bool *set);
/* Types are spelled for `language`; LANGUAGE_COUNT leaves them as written. */
const char *template_fill(struct arena *arena, const struct template *template,
                          struct bindings *bindings, enum language_id language,
                          struct error *error);
/* Numbers are written for a compiler, so -DSTEP=$step keeps the point of 2.0. */
const char *template_fill_flag(struct arena *arena, const struct template *template,
                               struct bindings *bindings, struct error *error);
