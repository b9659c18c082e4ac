#include "portable.h"

KERNEL twice(input in, output out, int n) {
    double_all(in, out, n);
}
