"""Answers the requests of the C worker in this process. See backend/api/interpreter.h."""

from __future__ import annotations

import ctypes
import json
import operator
import os
from collections.abc import Callable
from typing import Any

from ksweep_arrays import LIBRARIES
from ksweep_calls import Call, signature_of
from ksweep_failures import Failure, reply_for
from ksweep_sources import Dependencies, Sources, interpreter_version, package_versions

SOURCES = Sources()
FUNCTIONS: dict[tuple[str, str], Callable[..., Any]] = {}
KEPT: list[object] = []  # what the worker has pointers to


def find_function(program: dict[str, Any]) -> Callable[..., Any]:
    source, name = program["source"], program["kernel"]
    LIBRARIES[program["arrays"]]()
    module = SOURCES.load(source)
    try:
        function: Callable[..., Any] = operator.attrgetter(name)(module)
    except AttributeError:
        reason = f"{source} has no function '{name}'; 'kernel' names the one to call"
        raise Failure("compile_error", reason) from None
    if type(function).__module__.startswith("triton."):
        raise Failure("skipped", f"{name} is a Triton kernel, and Python runs only on cpu")
    if not callable(function):
        raise Failure("compile_error", f"'{name}' in {source} is not a function")
    return function


def compile_program(request: dict[str, Any]) -> list[str]:
    """Runs in the experiment's folder, once in a process. See backend/python/language.c."""
    program = request["program"]
    dependencies = Dependencies(program["source"])
    signature = signature_of(find_function(program))
    names = signature.parameters if signature else {}
    if not any(each.kind is each.VAR_KEYWORD for each in names.values()):
        program["defines"] = {
            name: each for name, each in program["defines"].items() if name in names
        }
    versions = ", ".join([interpreter_version(), *package_versions()])
    return [json.dumps(program), interpreter_version(), versions, *dependencies.files()]


def load(request: dict[str, Any]) -> list[str]:
    program = request["program"]
    os.chdir(request["folder"])
    FUNCTIONS[program["source"], program["kernel"]] = find_function(program)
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
