// OpenCL's words for ksweep's own kernels, which are in backend/api/embedded/.
#define KERNEL __kernel void
#define FUNCTION static
#define GLOBAL __global
#define LOCAL __local
#define IN_SHARED __local
#define GLOBAL_ID get_global_id(0)
#define FIRST ((u64)get_global_id(0))
#define STRIDE ((u64)get_global_size(0))
#define THREAD get_local_id(0)
#define THREADS get_local_size(0)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define UNROLLED _Pragma("unroll")
#define SHARED_PARAMETER __local u32 *shared_words,

#if HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
