"""Converts a tuning problem in the T1 format to an experiment."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

from .command import Error
from .t1_expressions import SIZE_NAMES, translate, values_of

Json = dict[str, Any]
BACKENDS = {"CUDA": "cuda", "OpenCL": "opencl"}
ROLES = {"ReadOnly": "in", "WriteOnly": "out", "ReadWrite": "inout"}
# Kernel Tuner's block where a file names these, and does not list them as parameters.
UNLISTED_BLOCK = {"block_size_x": 256, "block_size_y": 1, "block_size_z": 1}
PLAIN_TEXT = re.compile(r"(?!(null|true|false)$)[\w(][\w ()+*/%<>=!.-]*(?<! )", re.I | re.A)


def flow(value: Any) -> str:
    """YAML for one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    if isinstance(value, str) and PLAIN_TEXT.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)


def as_yaml(experiment: Json) -> str:
    lines = []
    for key, value in experiment.items():
        if key in ("defines", "buffers", "launch") and value:
            lines += [f"{key}:", *(f"  {flow(name)}: {flow(each)}" for name, each in value.items())]
        elif key == "where" and value:
            lines += [f"{key}:", *(f"  - {flow(each)}" for each in value)]
        elif value:
            lines += [f"{key}: {flow(value)}"]
    return "\n".join(lines) + "\n"


def as_define(values: list[Any]) -> Any:
    """A string is the macro's text, whatever it holds."""
    values = [(f'"{x}"' if "'" in x else f"'{x}'") if isinstance(x, str) else x for x in values]
    return values if len(values) > 1 else values[0]


class Converter:
    """`remarks` tells what the experiment could not take over as the file has it."""

    def __init__(self, path: Path, problem: Json) -> None:
        self.folder, self.problem = path.parent, problem
        self.kernel, self.space = problem["KernelSpecification"], problem["ConfigurationSpace"]
        self.parameters = {
            each["Name"]: values_of(str(each["Values"])) for each in self.space["TuningParameters"]
        }
        self.remarks: list[str] = []

    def expression(self, text: Any) -> str:
        return translate(text, self.parameters)

    def path(self, name: str) -> str:
        """Like Kernel Tuner, this looks beside the T1 file and in the folder above it."""
        places = [self.folder / name, self.folder / ".." / name, Path(name)]
        found = next((os.path.normpath(place) for place in places if place.is_file()), None)
        if not found:
            self.remarks.append(f"{name} was not found. Put it beside the experiment.")
        return (found or name).replace("$", "$$")

    def sizes(self) -> list[Any]:
        sizes = self.kernel.get("ProblemSize", [])
        return sizes if isinstance(sizes, list) else [sizes]

    def launch(self) -> Json:
        block = {axis.lower(): str(size) for axis, size in self.kernel["LocalSize"].items()}
        for axis, size in block.items():
            if size in UNLISTED_BLOCK and size not in self.parameters:
                self.remarks.append(f"{size} is no parameter, so it is {UNLISTED_BLOCK[size]}.")
                size = str(UNLISTED_BLOCK[size])
            block[axis] = self.expression(size)
        launch: Json = {"block": block}
        for axis, size in zip("xyz", SIZE_NAMES[: len(self.sizes())]):
            divisors = self.kernel.get(f"GridDiv{axis.upper()}") or [f"block_{axis}"]
            product = self.expression(" * ".join(f"({each})" for each in divisors))
            launch.setdefault("grid", {})[axis] = f"ceil_div({size}, {product})"
        if not self.sizes():
            counts_items = self.kernel.get("GlobalSizeType", self.kernel["Language"]) == "OpenCL"
            launch["items" if counts_items else "grid"] = {
                axis.lower(): self.expression(size)
                for axis, size in self.kernel["GlobalSize"].items()
            }
        if self.kernel.get("SharedMemory") and self.kernel["Language"] == "CUDA":
            launch["shared"] = self.kernel["SharedMemory"]
        return launch

    def init(self, argument: Json) -> Any:
        fill = argument.get("FillType", "Constant")
        if fill == "Constant":
            return argument.get("FillValue", 0)
        if fill == "Random":
            return "random"
        if fill == "Generator":
            return {"formula": self.expression(argument["DataSource"])}
        if fill == "BinaryRaw":
            return {"file": self.path(argument["DataSource"])}
        raise Error(f"ksweep cannot fill a buffer by {fill}; save its values as a raw file")

    def buffer(self, name: str, argument: Json) -> Json:
        vector = re.fullmatch(r"(half|float|double)(\d+)", argument["Type"])
        count = f"{vector[2]} * ({argument['Size']})" if vector else argument["Size"]
        is_symbol = argument["MemoryType"] == "Symbol" or argument.get("MemType") == "Constant"
        role = ROLES[argument.get("AccessType", "ReadOnly" if is_symbol else "ReadWrite")]
        buffer = {
            "type": vector[1] if vector else argument["Type"],
            "count": self.expression(count),
        }
        buffer |= {"role": role} if role != "in" else {}
        buffer |= {"init": self.init(argument)} if role != "out" else {}
        return buffer | (
            {"symbol": name} if is_symbol and self.kernel["Language"] == "CUDA" else {}
        )

    def arguments(self) -> tuple[Json, list[Any]]:
        buffers, args = {}, list[Any]()
        for position, argument in enumerate(self.kernel.get("Arguments", []), 1):
            name, kind = argument.get("Name", f"argument_{position}"), argument["MemoryType"]
            if argument["Type"] == "custom":
                raise Error(f"{name} has a custom type, whose members the file does not tell")
            if kind == "Scalar":
                args.append({argument["Type"]: self.expression(argument["FillValue"])})
            elif kind == "Local":
                local = self.buffer(name, argument)
                args.append({"local": f"({local['count']}) * sizeof({local['type']})"})
            else:
                buffers[name] = self.buffer(name, argument)
                args += [name] if kind == "Vector" else []
        return buffers, args

    def add_expected(self, buffers: Json) -> None:
        for reference in self.kernel.get("ReferenceArguments", []):
            buffer = buffers[reference["TargetName"]]
            if reference["FillType"] != "BinaryRaw":
                self.remarks.append(f"{reference['Name']} is left out, since it is no raw file.")
                continue
            buffer["expected"] = self.path(reference["DataSource"])
            if "ValidationThreshold" in reference:
                is_relative = "Relative" in reference.get("ValidationMethod", "")
                buffer["rtol" if is_relative else "atol"] = reference["ValidationThreshold"]
        if not any("expected" in buffer for buffer in buffers.values()):
            self.remarks.append("Add a reference, or every case will be unverified.")

    def search(self) -> Json:
        search: Json = {}
        for budget in self.problem.get("Budget", []):
            if budget["Type"] == "ConfigurationCount":
                search["cases"] = int(budget["BudgetValue"])
            elif budget["Type"] == "TuningDuration":
                search["time"] = f"{budget['BudgetValue']}s"
            else:
                self.remarks.append(f"The budget {budget['Type']} is left out. Give search.cases.")
        return search or {"strategy": "all"}

    def experiment(self) -> Json:
        language = self.kernel["Language"]
        if language not in BACKENDS:
            raise Error(f"ksweep converts kernels in CUDA and OpenCL, and this is in {language}")
        buffers, args = self.arguments()
        self.add_expected(buffers)
        defines = {name: as_define(values) for name, values in self.parameters.items()}
        return {
            "source": {BACKENDS[language]: self.path(self.kernel["KernelFile"])},
            "kernel": self.kernel["KernelName"],
            "flags": self.kernel.get("CompilerOptions"),
            "params": dict(zip(SIZE_NAMES, map(self.expression, self.sizes()))),
            # Kernels that are written for Kernel Tuner set their own values unless it is defined.
            "defines": defines | ({"kernel_tuner": 1} if self.sizes() else {}),
            "where": [self.expression(x["Expression"]) for x in self.space.get("Conditions", [])],
            "buffers": buffers,
            "args": args,
            "launch": self.launch(),
            "search": self.search(),
        }


def convert(path: Path) -> tuple[str, list[str]]:
    """The experiment as YAML, and remarks for its user."""
    try:
        converter = Converter(path, json.loads(path.read_bytes()))
        return as_yaml(converter.experiment()), converter.remarks
    except KeyError as error:
        raise Error(f"{path} is not a T1 file: {error} is missing or unknown") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise Error(f"{path} is not a T1 file: {error}") from None
