/* Text as editors and spreadsheets save it. */
#pragma once

#include "base/text.h"

/* Converts UTF-16 to UTF-8, drops a byte-order mark and DOS's closing Ctrl-Z, and ends every line
 * with a line feed alone. Bytes above 127 of any other encoding stay. If the bytes are not text,
 * this is false and they are left as they were. */
bool encoding_normalize(struct text *text);
/* Converts from an encoding that iconv knows. False, with nothing changed, if it is not in it. */
bool encoding_to_utf8(struct text *text, const char *encoding);
