"""Three ways to take the softmax of each row with NumPy."""

import numpy as np


def plain(x: np.ndarray) -> np.ndarray:
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def in_place(x: np.ndarray, y: np.ndarray) -> None:
    np.subtract(x, x.max(axis=1, keepdims=True), out=y)
    np.exp(y, out=y)
    y /= y.sum(axis=1, keepdims=True)


def blocked(x: np.ndarray, y: np.ndarray, HEIGHT: int) -> None:
    """Each block of rows stays in the cache for all five passes."""
    for start in range(0, len(x), HEIGHT):
        in_place(x[start : start + HEIGHT], y[start : start + HEIGHT])
