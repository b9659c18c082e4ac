/* Changes whole words and lines as well as bytes. libyaml and jansson refuse nearly every change of
 * a byte, and the fuzzer cannot see into them to learn why. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

size_t LLVMFuzzerMutate(char *bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(char *bytes, size_t size, size_t most, unsigned seed);

static const char *const extremes[] = {
    "0",          "1",      "-1",     "0.5",    "65536",  "2147483648",
    "4294967296", "1e19",   "1e308",  "-1e308", "1e-308", "5e-324",
    "2^62",       "null",   "true",   "~",      "[]",     "{}",
    "\"\"",       "[0, 1]", "{x: 1}", "auto",   "nan",    "9223372036854775807",
};

struct span {
    const char *start;
    size_t length;
};

static struct span span_near(const char *bytes, size_t size, const char *separators,
                             unsigned *seed) {
    size_t start = (size_t)rand_r(seed) % size, end = start;
    while (start && !strchr(separators, bytes[start - 1]))
        start--;
    while (end < size && !strchr(separators, bytes[end]))
        end++;
    return (struct span){bytes + start, end - start};
}

size_t LLVMFuzzerCustomMutator(char *bytes, size_t size, size_t most, unsigned seed) {
    enum { BYTES, EXTREME, OTHER_WORD, OTHER_LINE, NO_LINE, KINDS } kind = rand_r(&seed) % KINDS;
    if (kind == BYTES || !size)
        return LLVMFuzzerMutate(bytes, size, most);
    const char *separators = kind >= OTHER_LINE ? "\n" : " \n,:;[]{}()\"";
    const char *extreme = extremes[(size_t)rand_r(&seed) % COUNT_OF(extremes)];
    struct span old = span_near(bytes, size, separators, &seed),
                new = kind == EXTREME ? (struct span){extreme, strlen(extreme)}
                                      : span_near(bytes, size, separators, &seed);
    size_t before = (size_t)(old.start - bytes);
    struct text changed = {0};
    text_add_bytes(&changed, bytes, before);
    text_add_bytes(&changed, new.start, kind == NO_LINE ? 0 : new.length);
    text_add_bytes(&changed, old.start + old.length, size - before - old.length);
    size = changed.length < most ? changed.length : most;
    memcpy(bytes, changed.bytes, size);
    text_release(&changed);
    return size;
}
