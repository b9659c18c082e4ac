"""Shows the worker's buffers as arrays of NumPy or PyTorch."""

from __future__ import annotations

import ctypes
import importlib
from typing import Any

from ksweep_failures import Failure

RENAMED = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "fp8_e4m3": "float8_e4m3fn",
    "fp8_e5m2": "float8_e5m2",
}


class Numpy:
    def __init__(self) -> None:
        self.module: Any = importlib.import_module("numpy")

    def element_type(self, name: str) -> Any:
        name = RENAMED.get(name, name)
        if name.startswith(("bfloat", "float8")):
            return getattr(importlib.import_module("ml_dtypes"), name)
        return self.module.dtype(name).type

    def wrap(self, buffer: dict[str, Any]) -> Any:
        memory = (ctypes.c_char * buffer["size"]).from_address(buffer["address"])
        flat = self.module.frombuffer(memory, dtype=self.element_type(buffer["type"]))
        return flat.reshape(buffer["shape"])

    def address(self, result: Any, output: Any) -> int:
        """Where the result's elements are, if they are just as the output wants them; else 0."""
        if type(result) is not type(output) or result.dtype != output.dtype:
            return 0
        try:
            return ctypes.addressof(ctypes.c_char.from_buffer(result))
        except (TypeError, ValueError):  # it is read-only or strided, or has a type of ml_dtypes
            return 0

    def convert(self, result: Any) -> Any:
        return self.module.asarray(result)

    def may_round(self, result: Any, output: Any) -> bool:
        return output.dtype.kind not in "iub" and (
            result.dtype.kind != "c" or output.dtype.kind == "c"
        )

    def store(self, result: Any, output: Any) -> bool:
        """Fails if the output's type loses a fraction, a high bit or an imaginary part."""
        output[...] = result = result.reshape(output.shape)
        is_safe = result.dtype == output.dtype or self.may_round(result, output)
        return is_safe or bool((output == result).all())


class Torch(Numpy):
    def __init__(self) -> None:
        self.module = importlib.import_module("torch")
        self.module.set_grad_enabled(False)

    def element_type(self, name: str) -> Any:
        name = RENAMED.get(name, name)
        if not hasattr(self.module, name):
            raise Failure("skipped", f"this version of torch has no type {name}")
        return getattr(self.module, name)

    def address(self, result: Any, output: Any) -> int:
        tensor = self.module.Tensor
        is_plain = (
            type(result) is tensor
            and result.dtype is output.dtype
            and result.is_cpu
            and result.layout is output.layout
            and tensor.is_contiguous(result)
            and not (tensor.is_conj(result) or tensor.is_neg(result))
        )
        return int(tensor.data_ptr(result)) if is_plain else 0

    def convert(self, result: Any) -> Any:
        return self.module.as_tensor(result)

    def may_round(self, result: Any, output: Any) -> bool:
        return bool(output.is_complex() or (output.is_floating_point() and not result.is_complex()))


LIBRARIES = {"numpy": Numpy, "torch": Torch}
