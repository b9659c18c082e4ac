"""Answers the requests of the C worker in this process. See backend/api/interpreter.h."""

from __future__ import annotations

import ctypes
import json
import operator
import os
from collections.abc import Callable
from typing import Any

import ksweep_triton
from ksweep_arrays import LIBRARIES
from ksweep_calls import Call, signature_of
from ksweep_failures import Failure, reply_for
from ksweep_sources import (
    Dependencies,
    Sources,
    hash_of_files,
    interpreter_version,
    package_versions,
)

SOURCES = Sources()
FUNCTIONS: dict[tuple[str, str], Callable[..., Any]] = {}
KEPT: list[object] = []  # what the worker has pointers to


def find_function(program: dict[str, Any]) -> Any:
    source, name = program["source"], program["kernel"]
    if program["is_exact"]:
        os.environ.update(NVIDIA_TF32_OVERRIDE="0", TRITON_F32_DEFAULT="ieee")
    module = SOURCES.load(source)
    try:
        function = operator.attrgetter(name)(module)
    except AttributeError:
        reason = f"{source} has no function '{name}'; 'kernel' names the one to call"
        raise Failure("compile_error", reason) from None
    if not callable(function) and not ksweep_triton.is_kernel(function):
        raise Failure("compile_error", f"'{name}' in {source} is not a function")
    return function


def describe_function(function: Any, program: dict[str, Any]) -> str:
    """Drops the defines that the function does not take, so that they change no code."""
    if ksweep_triton.is_kernel(function):
        reason = f"{program['kernel']} is a Triton kernel; make it the 'kernel' of a launch"
        raise Failure("compile_error", f"{reason} on cuda that has a 'grid' and no 'block'")
    signature = signature_of(function)
    names = signature.parameters if signature else {}
    if not any(each.kind is each.VAR_KEYWORD for each in names.values()):
        program["defines"] = {
            name: each for name, each in program["defines"].items() if name in names
        }
    return json.dumps(program)


def compile_program(request: dict[str, Any]) -> list[str]:
    """Runs in the experiment's folder, once in a process. See backend/python/language.c."""
    program, is_triton = request["program"], "cubin" in request
    dependencies = Dependencies(program["source"])
    if is_triton:
        ksweep_triton.aim_at(request["target"])
    elif request["on_gpu"]:
        LIBRARIES[program["arrays"]]().check_gpu_support()
    else:
        LIBRARIES[program["arrays"]]()
    function = find_function(program)
    files = dependencies.files()
    program["files_hash"] = hash_of_files(files)
    ksweep_triton.use_cache_of(program["files_hash"])
    code = (
        ksweep_triton.compile_kernel(function, request)
        if is_triton
        else describe_function(function, program)
    )
    versions = ", ".join([interpreter_version(), *package_versions()])
    return [code, interpreter_version(), versions, *files]


def load(request: dict[str, Any]) -> list[str]:
    program = request["program"]
    os.chdir(request["folder"])
    ksweep_triton.use_cache_of(program["files_hash"])
    arrays = LIBRARIES[program["arrays"]]()
    if "gpu" in request:
        arrays.use_gpu(request["gpu"])
    FUNCTIONS[program["source"], program["kernel"]] = find_function(program)
    if program["is_exact"]:
        arrays.make_exact()
    return []


def bind(request: dict[str, Any]) -> list[str]:
    program = request["program"]
    call = Call(
        FUNCTIONS[program["source"], program["kernel"]], LIBRARIES[program["arrays"]](), request
    )
    KEPT.append(call)
    return [str(ctypes.cast(call.entry, ctypes.c_void_p).value)]


def answer_request(text: bytes) -> int:
    handlers = {"compile": compile_program, "load": load, "bind": bind}
    try:
        request = json.loads(os.fsdecode(text))
        reply = os.fsencode("\n".join(["ok", *handlers[request["do"]](request)]))
    except BaseException as error:
        reply = reply_for(error, "compile_error" if isinstance(error, SyntaxError) else "crashed")
    buffer = ctypes.create_string_buffer(reply)
    KEPT.append(buffer)
    return ctypes.addressof(buffer)


answer = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(answer_request)
