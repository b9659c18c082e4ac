// Kernels that find their buffers in a struct or in an array.
#include "portable.h"

struct job {
    int n;
    struct {
        input in;
        output out;
    } buffers;
    input bias;
};

KERNEL in_struct(struct job job) {
    if (!job.bias)
        double_all(job.buffers.in, job.buffers.out, job.n);
}

KERNEL doubles_in_place_too(struct job job) {
    FOR_ITEMS(i, job.n)
        job.buffers.out[i] = ((output)job.buffers.in)[i] *= 2;
}

KERNEL in_arrays(const input *ins, const output *outs, int parts, int n) {
    for (int part = 0; part < parts; part++)
        if (ins[part])
            double_all(ins[part], outs[part], n);
}
