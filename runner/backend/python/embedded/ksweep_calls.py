"""Makes a Python function and its arguments into a function that the C worker can time."""

from __future__ import annotations

import ctypes
import functools
import inspect
from collections.abc import Callable
from typing import Any

from ksweep_arrays import Numpy
from ksweep_failures import Failure, reply_for

ENTRY = ctypes.CFUNCTYPE(ctypes.c_long)


def signature_of(function: Callable[..., Any]) -> inspect.Signature | None:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):  # a built-in function may have none
        return None


def without_ones(shape: tuple[int, ...]) -> list[int]:
    return [size for size in shape if size != 1]


class Call:
    """All of its Python runs inside `entry`, and so is timed. See backend/api/interpreter.h."""

    def __init__(
        self, function: Callable[..., Any], arrays: Numpy, request: dict[str, Any]
    ) -> None:
        self.name, self.arrays = request["program"]["kernel"], arrays
        self.extents: list[range] = []  # of the buffers
        arguments = [self.decode(each) for each in request["arguments"]]
        defines = {name: self.decode(each) for name, each in request["program"]["defines"].items()}
        self.function = self.bind(function, arguments, defines)
        self.outputs = [self.decode(each) for each in request["results"]]
        self.libraries = [arrays.for_buffer(each) for each in request["results"]]
        self.names = [each["name"] for each in request["results"]]
        self.returned = [ctypes.c_void_p.from_address(each) for each in request["returned"]]
        self.results: Any = None  # the worker reads them after the call
        reply_address, reply_size = request["reply"]
        self.reply = (ctypes.c_char * reply_size).from_address(reply_address)
        body = (
            self.judge if request["is_check"] else self.collect if self.outputs else self.function
        )

        use_stream = arrays.stream_setter(request["stream"]) if "stream" in request else None

        def enter() -> int:
            try:
                if use_stream:
                    use_stream()
                body()
            except BaseException as error:
                self.reply.value = reply_for(error, "crashed")[: reply_size - 1]
            return 0

        self.entry = ENTRY(enter)

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(self.decode(each) for each in value)
        if not isinstance(value, dict):
            return value
        if "real" in value:
            return float.fromhex(value["real"])
        if "address" not in value:
            return self.arrays.element_type(value["type"])
        self.extents.append(range(value["address"], value["address"] + value["size"]))
        return self.arrays.for_buffer(value).wrap(value)

    def bind(
        self, function: Callable[..., Any], arguments: list[Any], defines: dict[str, Any]
    ) -> Callable[[], Any]:
        """A define gives way to an argument that fills its parameter."""
        signature = signature_of(function)
        try:
            if signature:
                filled = signature.bind_partial(*arguments).arguments
                defines = {name: each for name, each in defines.items() if name not in filled}
                signature.bind(*arguments, **defines)
        except TypeError as error:
            reason = f"{self.name}{signature} cannot take {len(arguments)} args: {error}"
            raise Failure("compile_error", reason) from None
        return functools.partial(function, *arguments, **defines)

    def judge(self) -> None:
        try:
            verdict = self.function()
        except AssertionError as error:
            raise Failure("wrong", f"the check failed: {' '.join(str(error).split())}") from None
        verdict = verdict.item() if hasattr(verdict, "item") else verdict
        if verdict is False:
            raise Failure("wrong", "the check returned False")
        if verdict is not True:
            reason = f"{self.name} must return True or False, and not {type(verdict).__name__}"
            raise Failure("compile_error", reason)

    def collect(self) -> None:
        self.results = None
        results = self.function()
        if results is None or (len(self.outputs) == 1 and not isinstance(results, tuple)):
            results = () if results is None else (results,)
        self.results = results = list(results)
        if len(results) != len(self.outputs):
            reason = f"{self.name} returned {len(results)} arrays, and must return one for each"
            raise Failure(
                "wrong", f"{reason} out buffer not among its args: {', '.join(self.names)}"
            )
        for position, result in enumerate(results):
            self.take(result, position)

    def take(self, result: Any, position: int) -> None:
        """The worker copies a plain array later. Any other may still have work in it, or be a view
        of a buffer, and is copied now."""
        output, arrays = self.outputs[position], self.libraries[position]
        address = arrays.address(result, output)
        for extent in self.extents:
            if address in extent:
                address = 0
        if not address:
            result = arrays.convert(result)
        if result.shape != output.shape:
            self.check_shape(tuple(result.shape), position)
        if not address and not arrays.store(result, output):
            reason = f"{self.name} returned values of {result.dtype} for {self.names[position]}"
            raise Failure("wrong", f"{reason}, and {output.dtype} cannot hold them")
        self.returned[position].value = address

    def check_shape(self, shape: tuple[int, ...], position: int) -> None:
        """Either side may be flat."""
        wanted = tuple(self.outputs[position].shape)
        sizes = [without_ones(each) for each in (shape, wanted)]
        counts = [functools.reduce(int.__mul__, each, 1) for each in sizes]
        if counts[0] != counts[1] or (sizes[0] != sizes[1] and min(map(len, sizes)) > 1):
            reason = f"{self.name} returned the shape {shape} for {self.names[position]}"
            raise Failure("wrong", f"{reason}, whose shape is {wanted}")
