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
struct token_range {
    const struct token *start, *end;
};

typedef LIST(struct token_range) token_range_list;

/* Fails if the brackets do not pair. */
bool tokens_read(struct arena *arena, const char *text, struct token_range *all,
                 struct error *error);

/* Whether it is one of the `words`, which have spaces between them. */
bool token_is(const struct token *token, const char *words);
bool token_is_name(const struct token *token);
/* The one after it, or after all that it brackets. */
const struct token *token_next(const struct token *token);
struct token_range token_inside(const struct token *opener);

bool tokens_is_empty(struct token_range tokens);
bool tokens_equal(struct token_range a, struct token_range b);
struct token_range tokens_before(struct token_range tokens, const struct token *token);
struct token_range tokens_after(struct token_range tokens, const struct token *token);
struct token_range
tokens_unwrapped(struct token_range tokens); /* without parentheses around all of it */
/* The first of the `words` outside brackets, or else the end. */
const struct token *tokens_find(struct token_range tokens, const char *words);
bool tokens_has(struct token_range tokens, const char *words); /* likewise outside brackets */
token_range_list tokens_split(struct arena *arena, struct token_range tokens,
                              const char *separator);
NEVER_NULL const char *tokens_string(struct arena *arena, struct token_range tokens);
