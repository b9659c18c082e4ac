#include "base/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

static bool convert(const struct text *from, const char *encoding, struct text *to) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t left = from->length, room = 3 * left;
    char *next = from->bytes, *end = text_reserve(to, room);
    bool ok = iconv(converter, &next, &left, &end, &room) != (size_t)-1;
    iconv_close(converter);
    text_truncate(to, (size_t)(end - to->bytes));
    return ok && strlen(to->bytes) == to->length;
}

bool encoding_to_utf8(struct text *text, const char *encoding) {
    struct text converted = {0};
    bool ok = convert(text, encoding, &converted);
    text_release(ok ? text : &converted);
    if (ok)
        *text = converted;
    return ok;
}

/* Without a mark, an ASCII character comes first and shows the order. NULL if it is not UTF-16. */
static const char *utf16_order(const struct text *text) {
    const char *bytes = text->bytes;
    if (text->length < 2)
        return NULL;
    if (string_starts(bytes, "\xff\xfe") || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    return string_starts(bytes, "\xfe\xff") || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

bool encoding_normalize(struct text *text) {
    const char *order = utf16_order(text);
    if (order ? !encoding_to_utf8(text, order) : strlen(text_string(text)) != text->length)
        return false;
    text_normalize(text);
    return true;
}
