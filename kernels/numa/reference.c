#include <stddef.h>
#include <stdint.h>

void sum(const uint64_t *words, uint64_t *result, size_t count) {
    *result = 0;
    while (count)
        *result += words[--count];
}

void chase(const uint64_t *words, uint64_t *result, size_t count, size_t hops) {
    for (*result = 0; hops; hops--) {
        uint64_t word = words[*result / (1 << 20) % count];
        *result = 0x9e3779b97f4a7c15 * (*result + word + 1);
    }
}
