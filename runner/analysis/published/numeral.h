/* Numbers as spreadsheets write them: 1,234.5 and 1.234,5 and 1 234,5. */
#pragma once

#include <stdbool.h>

/* The decimal mark that a number shows, '.' or ','; 0 if it is no number, or could have either. */
char numeral_mark(const char *text);
/* Whether it is one number with a decimal point and another with a decimal comma, as 1,234 is. */
bool numeral_is_ambiguous(const char *text);
bool numeral_is_digits(const char *text);
/* The other mark, a space or an apostrophe may part thousands. */
bool numeral_read(const char *text, char mark, double *number);
