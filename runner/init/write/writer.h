/* The state of one draft_write. */
#pragma once

#include "init/write/draft.h"

struct writer {
    const struct inference *inference;
    const struct trace *trace;
    struct arena *arena;
    const char *names[MAX_UNKNOWNS];
    draft_entry_list params, defines, buffers, launch;
    string_list bytes, flags;
};

void writer_gather(struct writer *writer);
/* The comment may be NULL. */
void writer_add(struct writer *writer, draft_entry_list *list, const char *name, const char *value,
                const char *comment);
const char *writer_bytes(const struct writer *writer, const struct array *array);
/* The kernel's name for something, unless that means something else in an experiment. */
const char *name_usable(struct arena *arena, const char *name);
