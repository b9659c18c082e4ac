// sieve.cu in OpenCL.
#include "digits.h"

__kernel void plain(__global uchar *is_self, uint n) {
    uint k = get_global_id(0), generated = k + digit_sum(k);
    if (generated < n)
        is_self[generated] = 0;
}

__kernel void decades(__global uchar *is_self, uint n) {
    uint tens = get_global_id(0), first = 10 * tens + digit_sum(tens);
    for (uint step = 0; step < 20; step += 2)
        if (first + step < n)
            is_self[first + step] = 0;
}

__kernel void segments(__global uint4 *is_self, uint n) {
    enum { WORDS = SEGMENT / 16 };
    __local uint4 words[WORDS];
    __local uchar *flags = (__local uchar *)words;
    uint group = get_group_id(0), item = get_local_id(0), size = get_local_size(0);
    for (uint i = item; i < WORDS; i += size)
        words[i] = 0x01010101;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint start = group * SEGMENT, from = start ? (start - REACH) / 10 : 0;
    for (uint tens = from + item; 10 * tens < start + SEGMENT; tens += size) {
        uint first = 10 * tens + digit_sum(tens) - start;
        for (uint step = 0; step < 20; step += 2)
            if (first + step < SEGMENT)
                flags[first + step] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = item; i < WORDS; i += size)
        is_self[group * WORDS + i] = words[i];
}
