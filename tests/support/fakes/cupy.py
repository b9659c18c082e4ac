"""Just enough of CuPy for the stand-in CUDA driver, whose device memory the host can reach."""

import ctypes
from types import SimpleNamespace

import numpy


class ndarray(numpy.ndarray):
    device = 0

    def __new__(cls, shape, dtype, memory):
        return super().__new__(cls, shape, dtype, memory)

    @property
    def data(self):
        return SimpleNamespace(ptr=self.ctypes.data)


asarray = numpy.asarray
dtype = numpy.dtype
cuda = SimpleNamespace(
    Device=lambda index=0: SimpleNamespace(id=index, use=lambda: None),
    ExternalStream=lambda handle: SimpleNamespace(use=lambda: None),
    UnownedMemory=lambda address, size, *_: (ctypes.c_char * size).from_address(address),
    MemoryPointer=lambda memory, offset: memory,
)
