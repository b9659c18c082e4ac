/* Reads CSV as spreadsheets and people save it: cells, and numbers such as 1,234.5 and 1 234,5. */
#pragma once

#include "base/error.h"

struct record_cell {
    const char *text; /* without quotes, or spaces around it */
    struct location at;
};

typedef LIST(struct record_cell) record;
typedef LIST(record) record_list;

/* Reads the file, with plain line feeds. `bad_byte` is the first that is not UTF-8, if any. */
bool records_load(struct arena *arena, const char *path, struct origin *file,
                  struct location *bad_byte, struct error *error);
/* The first byte that is not UTF-8, or the end of the text. */
const char *records_skip_utf8(const char *text);
/* As a separator: two spaces or more. A single space stands for one or more. */
enum { TWO_SPACES = 1 };
bool separator_is_space(char separator);
/* Leaves out blank lines, and lines of empty cells. */
record_list records_split(struct arena *arena, const struct origin *file, char separator);
/* A short row ends in empty cells. */
struct record_cell record_cell_at(record cells, size_t position);

/* The decimal mark that a number shows, '.' or ','; 0 if it is no number, or could have either. */
char numeral_mark(const char *text);
/* Whether it is one number with a decimal point and another with a decimal comma, as 1,234 is. */
bool numeral_is_ambiguous(const char *text);
bool numeral_is_digits(const char *text);
/* The other mark, a space or an apostrophe may separate thousands. */
bool numeral_read(const char *text, char mark, double *number);
