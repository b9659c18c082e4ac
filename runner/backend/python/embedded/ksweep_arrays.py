"""Shows the worker's buffers as arrays of NumPy, PyTorch or CuPy."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import types
import warnings
from collections.abc import Callable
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

    def check_gpu_support(self) -> None:
        """Must not start CUDA, since a compile holds no lock on the GPU."""

    def use_gpu(self, index: int) -> None:
        pass

    def stream_setter(self, handle: int) -> Callable[[], object]:
        """Gives a function that sends the library's later work to that stream."""
        return lambda: None

    def make_exact(self) -> None:
        """Undoes what a source may have asked for, as it was imported, to gain speed."""

    def for_buffer(self, buffer: dict[str, Any]) -> Numpy:
        if buffer["on_device"]:
            reason = f"NumPy cannot reach '{buffer['name']}' on the device; add 'arrays: torch'"
            raise Failure("compile_error", f"{reason}, 'arrays: cupy' or 'memory: host'")
        return self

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

    def check_gpu_support(self) -> None:
        if not self.module.version.cuda:
            raise Failure("skipped", "this torch was built without CUDA")

    def use_gpu(self, index: int) -> None:
        if not self.module.cuda.is_available():
            reason = f"torch needs CUDA {self.module.version.cuda}, and cannot use this driver"
            raise Failure("skipped", reason)
        self.module.cuda.set_device(index)

    def stream_setter(self, handle: int) -> Callable[[], object]:
        stream, choose = self.module.cuda.ExternalStream(handle), self.module.cuda.set_stream
        return lambda: choose(stream)

    def make_exact(self) -> None:
        self.module.set_float32_matmul_precision("highest")
        for kind in ("fp16", "bf16"):
            setting = f"allow_{kind}_reduced_precision_reduction"
            with contextlib.suppress(AssertionError):  # an old torch lacks it
                setattr(self.module.backends.cuda.matmul, setting, False)

    def for_buffer(self, buffer: dict[str, Any]) -> Numpy:
        return self

    def wrap(self, buffer: dict[str, Any]) -> Any:
        """CUDA's array interface has no name for some types, so it describes bytes."""
        if not buffer["on_device"]:
            return super().wrap(buffer)
        interface = {"shape": (buffer["size"],), "typestr": "|u1", "version": 2}
        interface["data"] = (buffer["address"], False)
        memory = types.SimpleNamespace(__cuda_array_interface__=interface)
        flat = self.module.as_tensor(memory, device="cuda")
        return flat.view(self.element_type(buffer["type"])).reshape(buffer["shape"])

    def address(self, result: Any, output: Any) -> int:
        tensor = self.module.Tensor
        is_plain = (
            type(result) is tensor
            and result.dtype is output.dtype
            and result.device == output.device
            and result.layout is output.layout
            and tensor.is_contiguous(result)
            and not (tensor.is_conj(result) or tensor.is_neg(result))
        )
        return int(tensor.data_ptr(result)) if is_plain else 0

    def convert(self, result: Any) -> Any:
        return self.module.as_tensor(result)

    def may_round(self, result: Any, output: Any) -> bool:
        return bool(output.is_complex() or (output.is_floating_point() and not result.is_complex()))

    def store(self, result: Any, output: Any) -> bool:
        return super().store(result.to(output.device), output)


class Cupy(Numpy):
    """A buffer in the host's memory is an array of NumPy."""

    def __init__(self) -> None:
        self.module = importlib.import_module("cupy")

    def use_gpu(self, index: int) -> None:
        self.module.cuda.Device(index).use()

    def stream_setter(self, handle: int) -> Callable[[], object]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # CuPy 14 has a successor, which CuPy 13 lacks
            setter: Callable[[], object] = self.module.cuda.ExternalStream(handle).use
        return setter

    def for_buffer(self, buffer: dict[str, Any]) -> Numpy:
        return self if buffer["on_device"] else Numpy()

    def wrap(self, buffer: dict[str, Any]) -> Any:
        cuda = self.module.cuda
        memory = cuda.UnownedMemory(buffer["address"], buffer["size"], None, cuda.Device().id)
        element = self.element_type(buffer["type"])
        return self.module.ndarray(buffer["shape"], element, cuda.MemoryPointer(memory, 0))

    def address(self, result: Any, output: Any) -> int:
        is_plain = (
            type(result) is type(output)
            and result.dtype == output.dtype
            and result.device == output.device
            and result.flags.c_contiguous
        )
        return int(result.data.ptr) if is_plain else 0


LIBRARIES = {"numpy": Numpy, "torch": Torch, "cupy": Cupy}
