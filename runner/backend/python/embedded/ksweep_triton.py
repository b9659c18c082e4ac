"""Compiles a Triton kernel without a GPU, and says how the C worker must launch the cubin."""

from __future__ import annotations

import contextlib
import importlib
import math
import os
import pathlib
import re
import struct
import sys
from collections.abc import Iterator
from typing import Any

from ksweep_arrays import RENAMED
from ksweep_failures import Failure

OPTIONS = {"num_warps", "num_stages", "num_ctas", "maxnreg", "enable_fp_fusion"}
TYPES = RENAMED | {"bool": "int1", "fp8_e4m3": "float8e4nv", "fp8_e5m2": "float8e5"}
REAL_FORMATS = {"fp16": "e", "bf16": "f", "fp32": "f", "fp64": "d"}
TENSOR_MEMORY_COLUMNS = 512
CACHE = os.environ.get("TRITON_CACHE_DIR") or os.path.join(
    os.environ.get("TRITON_HOME") or os.path.expanduser("~"), ".triton", "cache"
)


def preload() -> None:
    """Triton hashes its own files before a first compile, which takes most of a second."""
    importlib.import_module("triton.language")
    importlib.import_module("triton.runtime.cache").triton_key()


def use_cache_of(files_hash: str) -> None:
    """Triton's key misses some edits, such as that of a constant in another module."""
    os.environ["TRITON_CACHE_DIR"] = os.path.join(CACHE, f"ksweep-{files_hash}")


def is_kernel(function: object) -> bool:
    triton = sys.modules.get("triton")
    return triton is not None and isinstance(function, triton.runtime.KernelInterface)


class OfflineDriver:
    """Answers what a compile asks. A source that asks for more gets Triton's own driver."""

    def __init__(self, target: object, drivers: Any) -> None:
        self.target, self.drivers = target, drivers

    def get_current_target(self) -> object:
        return self.target

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: int = 0) -> int:
        return 0

    def get_active_torch_device(self) -> object:
        return importlib.import_module("torch").device("cuda", 0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.drivers.default, name)


def aim_at(architecture: str) -> None:
    """`architecture` is such as sm_90."""
    triton = importlib.import_module("triton")
    if [int(part) for part in triton.__version__.split(".")[:2]] < [3, 3]:
        raise Failure("skipped", f"ksweep needs triton 3.3 or later, not {triton.__version__}")
    capability = int(architecture.strip("sm_af"))
    target = importlib.import_module("triton.backends.compiler").GPUTarget("cuda", capability, 32)
    triton.runtime.driver.set_active(OfflineDriver(target, triton.runtime.driver))


def element_type(name: str) -> Any:
    language = importlib.import_module("triton.language")
    if not hasattr(language, TYPES.get(name, name)):
        raise Failure("compile_error", f"Triton has no type {name}")
    return getattr(language, TYPES.get(name, name))


class Tensor:
    """What Triton and a heuristic read of a buffer. Its address has only the right alignment."""

    def __init__(self, buffer: dict[str, Any]) -> None:
        element_type(buffer["type"])
        name = RENAMED.get(buffer["type"], buffer["type"])
        self.dtype = getattr(sys.modules.get("torch"), name, name)
        self.shape, self.offset = tuple(buffer["shape"]), int(buffer["address"])
        self.ndim, self.nbytes = len(self.shape), int(buffer["size"])

    def data_ptr(self) -> int:
        return self.offset

    def numel(self) -> int:
        return math.prod(self.shape)

    def element_size(self) -> int:
        return self.nbytes // self.numel()

    def size(self, dimension: int | None = None) -> Any:
        return self.shape if dimension is None else self.shape[dimension]

    def stride(self, dimension: int | None = None) -> Any:
        strides = tuple(math.prod(self.shape[i + 1 :]) for i in range(len(self.shape)))
        return strides if dimension is None else strides[dimension]


def decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(decode(each) for each in value)
    if not isinstance(value, dict):
        return value
    if "real" in value:
        return float.fromhex(value["real"])
    return Tensor(value) if "address" in value else element_type(value["type"])


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for each in value:
            yield from leaves(each)
    else:
        yield value


def apply_heuristics(kernel: Any, arguments: tuple[Any, ...], defines: dict[str, Any]) -> None:
    """A define may repeat a heuristic's value, so that the grid can use it."""
    for name, heuristic in kernel.values.items():
        try:
            value = heuristic(dict(zip(kernel.arg_names, arguments)) | defines)
        except Exception as error:
            reason = f"the heuristic for {name}, which sees only shapes and types, raised"
            raise Failure("compile_error", f"{reason} {error!r}") from None
        if defines.setdefault(name, value) != value:
            reason = f"a heuristic sets {name} to {value}, and a define to {defines[name]}"
            raise Failure("compile_error", reason)


def check_configs(kernel: Any, defines: dict[str, Any]) -> None:
    """Triton's default must not take the place of an option that the configs set."""
    plain = sys.modules["triton"].Config({})
    for name in sorted(OPTIONS - set(defines)):
        if any(getattr(each, name, 0) != getattr(plain, name, 0) for each in kernel.configs):
            reason = f"ksweep passes over triton.autotune, whose configs set {name}"
            raise Failure("compile_error", f"{reason}; add {name} to the defines")


def unwrap(kernel: Any, arguments: tuple[Any, ...], defines: dict[str, Any]) -> Any:
    """Adds the values of `triton.heuristics` to the defines, and passes over `triton.autotune`."""
    triton = sys.modules["triton"]
    while not isinstance(kernel, triton.runtime.JITFunction):
        if isinstance(kernel, triton.runtime.Heuristics):
            apply_heuristics(kernel, arguments, defines)
        elif isinstance(kernel, triton.runtime.Autotuner):
            check_configs(kernel, defines)
        kernel = kernel.fn
    return kernel


def integer_bits(kind: str, value: Any) -> int:
    """`kind` is such as i32 or u64."""
    count = 2 ** int(kind[1:])
    least = -count // 2 if kind[0] == "i" and count > 2 else 0
    if isinstance(value, float) or not least <= value < least + count:
        raise Failure("compile_error", f"a parameter of the type {kind} cannot take {value}")
    return int(value) % 2**64


def parameter_words(kind: Any, value: Any, given: list[Any]) -> Iterator[str]:
    """`kind` is the parameter's type in the compiled signature. A constant is no parameter."""
    if isinstance(kind, tuple):
        for inner, member in zip(kind, value):
            yield from parameter_words(inner, member, given)
    elif kind == "constexpr":
        return
    elif isinstance(value, Tensor):
        yield f"b{next(i for i, each in enumerate(given) if each is value)}"
    elif kind in REAL_FORMATS:
        bits = int.from_bytes(struct.pack(REAL_FORMATS[kind], value), "little")
        yield f"s{(bits + 0x7FFF + (bits >> 16 & 1)) >> 16 if kind == 'bf16' else bits}"
    else:
        yield f"s{integer_bits(kind, value)}"


def hidden_words(compiled: Any, known: int) -> list[str]:
    """Triton appends a pointer to its workspace, and from 3.5 on one to its profiler's."""
    metadata = compiled.metadata
    sizes = [metadata.global_scratch_size]
    sizes += [metadata.profile_scratch_size] if hasattr(metadata, "profile_scratch_size") else []
    entry = re.search(r"\.entry [^(]*\(([^)]*)\)", compiled.asm["ptx"])
    if not entry or entry[1].count(".param ") != known + len(sizes):
        reason = "this version of triton passes arguments in a way that ksweep does not know"
        raise Failure("skipped", f"{reason}; launch the kernel from a Python function")
    return [f"w{size}" if size else "s0" for size in sizes]


@contextlib.contextmanager
def failures_of_compile() -> Iterator[None]:
    try:
        yield
    except Failure:
        raise
    except Exception as error:
        causes: list[BaseException] = [error]
        while causes[-1].__cause__:
            causes.append(causes[-1].__cause__)
        print(*causes, sep="\n", file=sys.stderr)
        lines = str(causes[-1]).strip().splitlines() or [type(causes[-1]).__name__]
        is_limit = type(error).__name__ == "OutOfResources"
        raise Failure("invalid" if is_limit else "compile_error", lines[-1]) from None


def compile_kernel(kernel: Any, request: dict[str, Any]) -> str:
    """Writes the cubin. Returns the entry's name, the threads and shared bytes of a block, the
    cluster's shape, and a word for each parameter: `b` and a position among the arguments' leaves,
    `s` and a scalar's bits, or `w` and the bytes of workspace for each block."""
    program = request["program"]
    if not is_kernel(kernel):
        reason = f"{program['kernel']} is no Triton kernel, so it takes no launch; add 'launch: ~'"
        raise Failure("compile_error", reason)
    arguments = decode(request["arguments"])
    defines = {name: decode(each) for name, each in program["defines"].items()}
    with failures_of_compile():
        kernel = unwrap(kernel, arguments, defines)
        unfilled = kernel.arg_names[len(arguments) :]
        named = {name: each for name, each in defines.items() if name in unfilled}
        try:
            bound = kernel.signature.bind(*arguments, **named)
        except TypeError as error:
            reason = f"{program['kernel']} cannot take {len(arguments)} args and these defines"
            raise Failure("compile_error", f"{reason}: {error}") from None
        bound.apply_defaults()
        options = {
            name: defines[name] for name in OPTIONS - set(kernel.arg_names) if name in defines
        }
        compiled = kernel.run(*arguments, grid=(1,), warmup=True, **named, **options)
    metadata, given = compiled.metadata, list(leaves(arguments))
    if (getattr(metadata, "tmem_size", 0) or 0) > TENSOR_MEMORY_COLUMNS:
        reason = f"{metadata.tmem_size} columns of tensor memory are over the device's limit"
        raise Failure("invalid", f"{reason} of {TENSOR_MEMORY_COLUMNS}")
    words = [
        word
        for name, value in bound.arguments.items()
        for word in parameter_words(compiled.src.signature[name], value, given)
    ]
    words += hidden_words(compiled, len(words))
    pathlib.Path(request["cubin"]).write_bytes(compiled.asm["cubin"])
    cluster = getattr(metadata, "cluster_dims", (metadata.num_ctas, 1, 1))
    sizes = [32 * metadata.num_warps, metadata.shared, *cluster]
    return " ".join([metadata.name, *map(str, sizes), *words])
