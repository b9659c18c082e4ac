"""c = a * b', in Triton and in PyTorch. The sizes are multiples of the tiles'."""

import torch
import triton
import triton.language as tl


@triton.jit  # type: ignore[misc]
def tiled(a, b, c, m, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):  # type: ignore[no-untyped-def]
    """Programs go down a band of 2,048 rows first, so that neighbours share tiles in the cache."""
    band_tiles, across = min(2048, m) // BM, n // BN
    band, place = (
        tl.program_id(0) // (band_tiles * across),
        tl.program_id(0) % (band_tiles * across),
    )
    rows = (band * band_tiles + place % band_tiles) * BM + tl.arange(0, BM)
    columns = place // band_tiles * BN + tl.arange(0, BN)
    from_a = a + rows[:, None] * k + tl.arange(0, BK)[None, :]
    from_b = b + columns[None, :] * k + tl.arange(0, BK)[:, None]
    sums = tl.zeros((BM, BN), tl.float32)
    for done in range(0, k, BK):
        sums = tl.dot(tl.load(from_a + done), tl.load(from_b + done), sums)
    tl.store(c + rows[:, None] * n + columns[None, :], sums.to(tl.bfloat16))


def library(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return a @ b.T


def reference(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return a.double() @ b.double().T
