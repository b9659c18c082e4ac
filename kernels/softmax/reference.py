"""Softmax in double precision, by way of the logarithm of each row's sum."""

import numpy as np


def reference(x: np.ndarray) -> np.ndarray:
    x = x.astype(np.float64)
    return np.exp(x - np.logaddexp.reduce(x, axis=1, keepdims=True))
