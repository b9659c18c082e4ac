// CUDA's words for ksweep's own kernels, which are in backend/api/embedded/.
#define KERNEL extern "C" __global__ void
#define FUNCTION static __device__
#define GLOBAL
#define LOCAL __shared__
#define IN_SHARED
#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#define FIRST (blockIdx.x * (u64)blockDim.x + threadIdx.x)
#define STRIDE (gridDim.x * (u64)blockDim.x)
#define THREAD threadIdx.x
#define THREADS blockDim.x
#define BARRIER __syncthreads()
#define UNROLLED _Pragma("unroll")
#define atomic_add atomicAdd
#define atomic_max atomicMax
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_double __longlong_as_double

// The launch gives `shared_words` its size.
extern __shared__ unsigned int shared_words[];
#define SHARED_PARAMETER
