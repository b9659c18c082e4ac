"""Writes each target's first inputs, from the project's own files. Usage: seed.py FOLDER"""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def experiments() -> Iterator[bytes]:
    """The manual's fragments go into the small experiment that the tests start from."""
    yield from files("experiments/*.yaml", "tests/cases/*.yaml", "examples/**/*.yaml")
    (driver,) = files("tests/support/driver.py")
    (defaults,) = re.findall(rb'DEFAULTS = """(.*?)"""', driver, re.DOTALL)
    for page in files("docs/*.md"):
        for fragment in re.findall(rb"```yaml\n(.*?)```", page, re.DOTALL):
            yield fragment + defaults


def expressions() -> Iterator[bytes]:
    (source,) = files("tests/unit/expr.c")
    for text in re.findall(rb'\{"([^"]*)",', source):
        yield text.replace(b"layout", b"w").replace(b"absent", b"z")


def tables() -> Iterator[bytes]:
    for table in files("experiments/published/*.csv", "tests/fuzz/run/inputs/*.csv"):
        yield table
        yield table.replace(b",", b";").replace(b".", b",").decode().encode("utf-16")


def arrays() -> Iterator[bytes]:
    for dtype, version in [("<f4", (1, 0)), (">i2", (2, 0)), ("u1", (3, 0))]:
        array = np.arange(12).astype(dtype)
        for shaped in (array, array.reshape(2, 1, 3, 2).T):
            stream = io.BytesIO()
            np.lib.format.write_array(stream, shaped, version)
            yield stream.getvalue()


def journals() -> list[bytes]:
    return files("tests/**/*.jsonl")


SEEDS = {
    "experiment": experiments,
    "expression": expressions,
    "table": tables,
    "npy": arrays,
    "journal": journals,
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*seeds(), *files(f"tests/fuzz/found/{target}/*")]):
        (folder / f"seed-{number}").write_bytes(seed)
