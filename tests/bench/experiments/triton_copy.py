import triton
import triton.language as tl


@triton.jit
def kernel(a, b, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(b + at, tl.load(a + at, at < n), at < n)


def launcher(a, b, n, BLOCK):
    kernel[(triton.cdiv(n, BLOCK),)](a, b, n, BLOCK)
