/* Preprocessed C, C++, CUDA or OpenCL C as tokens whose brackets are paired. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct token {
    const char *text;
    const struct token *closer; /* of an opening bracket, a template's too */
    bool is_own;                /* from the source itself, not from what it includes */
    bool is_parallel;           /* comes after a #pragma omp parallel */
};

/* From `start` up to, and without, `end`. The token at `end` can be read. */
struct phrase {
    const struct token *start, *end;
};

typedef LIST(struct phrase) phrase_list;

/* Fails if the brackets do not pair. */
bool tokens_read(struct arena *arena, const char *text, struct phrase *all, struct error *error);

/* Whether it is one of the `words`, which have spaces between them. */
bool token_is(const struct token *token, const char *words);
bool token_is_name(const struct token *token);
/* The one after it, or after all that it brackets. */
const struct token *token_next(const struct token *token);
struct phrase token_inside(const struct token *opener);

bool phrase_is_empty(struct phrase phrase);
bool phrase_equal(struct phrase a, struct phrase b);
struct phrase phrase_before(struct phrase phrase, const struct token *token);
struct phrase phrase_after(struct phrase phrase, const struct token *token);
struct phrase phrase_unwrapped(struct phrase phrase); /* without parentheses around all of it */
/* The first of the `words` outside brackets, or else the end. */
const struct token *phrase_find(struct phrase phrase, const char *words);
bool phrase_has(struct phrase phrase, const char *words); /* likewise outside brackets */
phrase_list phrase_split(struct arena *arena, struct phrase phrase, const char *separator);
NEVER_NULL const char *phrase_string(struct arena *arena, struct phrase phrase);
