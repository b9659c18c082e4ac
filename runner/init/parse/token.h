/* Splits preprocessed C, C++, CUDA or OpenCL C into tokens, and pairs their brackets. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct token {
    const char *text;
    const struct token *closer; /* for an opening bracket, or a template's `<` */
    bool is_own;                /* from the source itself, not from what it includes */
    bool is_parallel;           /* comes after a #pragma omp parallel */
};

/* The tokens from `start` up to, but not including, `end`. The token at `end` can be read. */
struct token_range {
    const struct token *start, *end;
};

typedef LIST(struct token_range) token_range_list;

/* Fails if the brackets do not pair. */
bool tokens_read(struct arena *arena, const char *text, struct token_range *all,
                 struct error *error);

/* Whether the token is one of the `words`, which have spaces between them. */
bool token_is(const struct token *token, const char *words);
bool token_is_name(const struct token *token);
/* The next token. For an opening bracket, the token after its closer. */
const struct token *token_next(const struct token *token);
struct token_range token_inside(const struct token *opener);

bool tokens_is_empty(struct token_range tokens);
bool tokens_equal(struct token_range a, struct token_range b);
struct token_range tokens_before(struct token_range tokens, const struct token *token);
struct token_range tokens_after(struct token_range tokens, const struct token *token);
struct token_range tokens_unwrapped(struct token_range tokens); /* without outer parentheses */
/* The first of the `words` outside brackets, or else the end. */
const struct token *tokens_find(struct token_range tokens, const char *words);
bool tokens_has(struct token_range tokens, const char *words); /* likewise outside brackets */
token_range_list tokens_split(struct arena *arena, struct token_range tokens,
                              const char *separator);
NEVER_NULL const char *tokens_string(struct arena *arena, struct token_range tokens);
