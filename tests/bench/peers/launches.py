"""The launches of copy.yaml and empty.yaml, for other tools to time.

Usage: launches.py TIMES COUNT... copies each COUNT of floats TIMES times, for a profiler.
"""

import ctypes
import sys
from pathlib import Path
from typing import Any

import numpy
from cuda.bindings import driver, nvrtc

EXPERIMENTS = Path(__file__).resolve().parent.parent / "experiments"


def checked(returned: tuple) -> Any:
    status, *values = returned
    if status != 0:
        raise RuntimeError(f"CUDA returned {status!r}")
    return values[0] if values else None


def open_device() -> str:
    """Makes the first device current and returns its architecture."""
    checked(driver.cuInit(0))
    device = checked(driver.cuDeviceGet(0))
    checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(device))))
    names = driver.CUdevice_attribute
    major, minor = (
        checked(driver.cuDeviceGetAttribute(attribute, device))
        for attribute in (
            names.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            names.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
        )
    )
    return f"sm_{major}{minor}"


def load_kernel(name: str) -> driver.CUfunction:
    options = [f"-arch={open_device()}".encode()]
    source = (EXPERIMENTS / f"{name}.cu").read_bytes()
    program = checked(nvrtc.nvrtcCreateProgram(source, f"{name}.cu".encode(), 0, [], []))
    checked(nvrtc.nvrtcAddNameExpression(program, name.encode()))
    checked(nvrtc.nvrtcCompileProgram(program, len(options), options))
    cubin = b" " * checked(nvrtc.nvrtcGetCUBINSize(program))
    checked(nvrtc.nvrtcGetCUBIN(program, cubin))
    symbol = checked(nvrtc.nvrtcGetLoweredName(program, name.encode()))
    return checked(driver.cuModuleGetFunction(checked(driver.cuModuleLoadData(cubin)), symbol))


class Empty:
    def __init__(self) -> None:
        self.kernel = load_kernel("empty")

    def launch(self, stream: int) -> None:
        shape = (1, 1, 1, 32, 1, 1)
        checked(driver.cuLaunchKernel(self.kernel, *shape, 0, driver.CUstream(stream), 0, 0))

    def finish(self) -> None:
        checked(driver.cuCtxSynchronize())


class Copy:
    BLOCK = 256

    def __init__(self, count: int) -> None:
        self.kernel = load_kernel("copy")
        self.input = numpy.random.default_rng(1).random(count, dtype=numpy.float32)
        self.a, self.b = (checked(driver.cuMemAlloc(self.input.nbytes)) for _ in range(2))
        checked(driver.cuMemcpyHtoD(self.a, self.input.ctypes.data, self.input.nbytes))
        checked(driver.cuCtxSynchronize())

    def launch(self, stream: int) -> None:
        count = self.input.size
        shape = (-(-count // (4 * self.BLOCK)), 1, 1, self.BLOCK, 1, 1)
        args = ((self.a, self.b, count), (None, None, ctypes.c_int))
        checked(driver.cuLaunchKernel(self.kernel, *shape, 0, driver.CUstream(stream), args, 0))

    def finish(self) -> None:
        """Checks the copy and frees the buffers."""
        checked(driver.cuCtxSynchronize())
        output = numpy.empty_like(self.input)
        checked(driver.cuMemcpyDtoH(output.ctypes.data, self.b, output.nbytes))
        checked(driver.cuMemFree(self.a))
        checked(driver.cuMemFree(self.b))
        if not numpy.array_equal(output, self.input):
            raise RuntimeError(f"the copy of {output.size} floats is wrong")


if __name__ == "__main__":
    times, *counts = map(int, sys.argv[1:])
    for count in counts:
        copy = Copy(count)
        for _ in range(times):
            copy.launch(stream=0)
        copy.finish()
