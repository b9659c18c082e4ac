/* C's words for backend/api/embedded/ceiling.cl. */
#define FUNCTION static
#define GLOBAL
#define UNROLLED _Pragma("GCC unroll 16")
