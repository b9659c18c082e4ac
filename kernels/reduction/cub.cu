// The library to beat. It works in `space`, and writes nothing if that is too small.
#include <cub/device/device_reduce.cuh>

#define minimum cub::DeviceReduce::Min
#define sum cub::DeviceReduce::Sum

extern "C" void reduce(cudaStream_t stream, const float *in, float *out, int n, void *space,
                       size_t space_bytes) {
    OP(space, space_bytes, in, out, n, stream);
}
