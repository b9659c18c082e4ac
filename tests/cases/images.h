// Lets one text read and write images in CUDA and in OpenCL.
#include "portable.h"

#ifdef __CUDACC__

#define IMAGE(dimensions, name) cudaTextureObject_t name
#define WRITTEN_IMAGE(name) cudaSurfaceObject_t name
#define READ_1D(image, x) tex1D<float>(image, x)
#define READ_2D(image, x, y) tex2D<float>(image, x, y)
#define READ_3D(image, x, y, z) tex3D<float>(image, x, y, z)
#define READ_FOUR(image, x, y) tex2D<float4>(image, x, y)
#define READ_INTEGER(image, x, y) tex2D<unsigned char>(image, x, y)
#define WRITE(image, x, y, value) surf2Dwrite(value, image, (x) * sizeof(float), y)

#else

#define IMAGE(dimensions, name) read_only image##dimensions##d_t name, sampler_t sampler
#define WRITTEN_IMAGE(name) write_only image2d_t name
#define READ_1D(image, at) read_imagef(image, sampler, at).s0
#define READ_2D(image, x, y) READ_FOUR(image, x, y).s0
#define READ_3D(image, x, y, z) read_imagef(image, sampler, (float4)(x, y, z, 0)).s0
#define READ_FOUR(image, x, y) read_imagef(image, sampler, (float2)(x, y))
#define READ_INTEGER(image, x, y) read_imageui(image, sampler, (float2)(x, y)).s0
#define WRITE(image, x, y, value) write_imagef(image, (int2)(x, y), (float4)(value))

#endif
