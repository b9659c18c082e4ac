// Counts as an odometer does, and so needs no division to know the sum of the digits.
#include <string.h>

void sieve(unsigned char *is_self, unsigned n) {
    unsigned digits[11] = {0}, sum = 0;
    memset(is_self, 1, n);
    for (unsigned k = 0; k < n; k++, sum++) {
        if (k + sum < n)
            is_self[k + sum] = 0;
        for (unsigned *digit = digits; ++*digit == 10; digit++) {
            *digit = 0;
            sum -= 9;
        }
    }
}
