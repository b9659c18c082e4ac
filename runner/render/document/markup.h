/* Escapes text for HTML and XML. */
#pragma once

#include <stdio.h>

/* Writes printable `text`, escaped, between two pieces of markup. */
void markup_write(FILE *stream, const char *before, const char *text, const char *after);
