"""The softmax of each row, in Triton and in PyTorch."""

import torch
import triton
import triton.language as tl


@triton.jit  # type: ignore[misc]
def fused(x, y, cols, BLOCK: tl.constexpr):  # type: ignore[no-untyped-def]
    """One program holds one row."""
    start, columns = tl.program_id(0).to(tl.int64) * cols, tl.arange(0, BLOCK)
    row = tl.load(x + start + columns, mask=columns < cols, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(y + start + columns, powers / tl.sum(powers), mask=columns < cols)


def library(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=1)


def by_hand(x: torch.Tensor) -> torch.Tensor:
    """Five kernels, each of which goes through memory."""
    powers = torch.exp(x - x.amax(dim=1, keepdim=True))
    return powers / powers.sum(dim=1, keepdim=True)


def reference(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x.double(), dim=1)
