// The library to beat. It works in `space`, and writes nothing if that is too small.
#include <cub/device/device_reduce.cuh>

extern "C" void reduce(cudaStream_t stream, const float *in, float *out, int n, int sums,
                       void *space, size_t space_bytes) {
    if (sums)
        cub::DeviceReduce::Sum(space, space_bytes, in, out, n, stream);
    else
        cub::DeviceReduce::Min(space, space_bytes, in, out, n, stream);
}
