"""Runs ksweep and reads what it leaves."""

import csv
import io
import json
import os
import shutil
import subprocess
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import SkipTest

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests/cases"
BINARY = Path(os.environ.get("KSWEEP", ROOT / "build/ksweep")).resolve()
DEADLINE_S = 300

DEFAULTS = """
<<:
  source: [twice.cu, twice.cl, twice.c]
  params: {n: 1000}
  buffers:
    src: {type: float, count: n}
    dst: {type: float, count: n, role: out}
  args: [src, dst, int: n]
  launch: {items: n, block: 64}
  reference: {source: twice.c, kernel: twice, args: [src, dst, int: n]}
  restarts: 1
  spacing: 0
"""

Row = dict[str, str]
Finished = subprocess.CompletedProcess[str]


def parse_csv(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


def status_with(features: str) -> str:
    """What becomes of a correct case that needs these features of the processor."""
    present = Path("/proc/cpuinfo").read_text().split()
    return "ok" if set(features.split()) <= set(present) else "skipped"


@dataclass(frozen=True)
class Backend:
    name: str
    kind: str

    def __str__(self) -> str:
        return self.name

    @property
    def flags(self) -> list[str]:
        return ["--backend", self.name, "--device", self.kind]


@dataclass
class Results:
    """A results folder, and the process that wrote it."""

    folder: Path
    process: Finished

    @property
    def rows(self) -> list[Row]:
        return parse_csv((self.folder / "results.csv").read_text(encoding="utf-8"))

    @property
    def samples(self) -> list[Row]:
        return parse_csv((self.folder / "samples.csv").read_text(encoding="utf-8"))

    @property
    def provenance(self) -> dict[str, Any]:
        return json.loads((self.folder / "run.json").read_text(encoding="utf-8"))

    def where(self, **cells: object) -> list[Row]:
        return [row for row in self.rows if all(row[k] == str(v) for k, v in cells.items())]

    def row(self, **cells: object) -> Row:
        (only,) = self.where(**cells)
        return only


@dataclass
class Ksweep:
    folder: Path
    environment: dict[str, str]
    runs: int = 0
    shares_cores: bool = False  # with other tests

    def __call__(
        self, *args: object, status: int | None = 0, env: dict[str, str] | None = None
    ) -> Finished:
        """Runs a command and checks its exit status, unless that is None."""
        process = subprocess.run(
            [BINARY, *map(str, args)],
            cwd=self.folder,
            env=self.environment | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=DEADLINE_S,
        )
        output = process.stdout[-4000:] + process.stderr[-4000:]
        assert "Sanitizer" not in process.stderr and "runtime error:" not in process.stderr, output
        assert status in (None, process.returncode), f"exit status {process.returncode}\n{output}"
        return process

    def table(self, *args: object) -> list[Row]:
        """The rows of a command that prints CSV."""
        return parse_csv(self(*args).stdout)

    def preview(
        self, *args: object, target: str = "sm_90", status: int = 0, **options: Any
    ) -> list[Row]:
        """The rows of `plan --compile`. Skips the test if ksweep has no CUDA Toolkit."""
        process = self("plan", *args, "--compile", target, "--csv", status=None, **options)
        if process.returncode == 3:
            raise SkipTest(process.stderr)
        assert process.returncode == status, process.stdout[-4000:] + process.stderr[-4000:]
        return parse_csv(process.stdout)

    def run(
        self,
        *args: object,
        status: int | None = 0,
        env: dict[str, str] | None = None,
        **settings: object,
    ) -> Results:
        """`ksweep run` into a new folder, with a --set for each keyword."""
        self.runs += 1
        out = self.folder / f"run{self.runs}"
        sets = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
        # Each of PoCL's compilers takes a second or two to start, which only an idle core repays.
        jobs = (
            ["--jobs=1"] if self.shares_cores and "opencl" in args and "--jobs" not in args else []
        )
        process = self("run", *args, *jobs, *sets, "--out", out, status=status, env=env)
        assert (out / "results.csv").exists(), process.stderr
        return Results(out, process)

    def write(self, name: str, text: str) -> Path:
        """Writes a file, without the indentation that its lines share."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def experiment(self, text: str = "") -> str:
        """Writes test.yaml: a small right experiment, with the top-level keys of `text` in place
        of its own. The sources of cases/ are beside it."""
        for source in CASES.iterdir():
            if source.suffix != ".yaml" and not (self.folder / source.name).exists():
                shutil.copy(source, self.folder)
        return self.write("test.yaml", textwrap.dedent(text).rstrip() + DEFAULTS).name

    @contextmanager
    def started(
        self, *args: object, env: dict[str, str] | None = None, stderr: int = subprocess.PIPE
    ) -> Iterator[subprocess.Popen[str]]:
        """A command in the background, in a process group of its own as a shell would start it."""
        with subprocess.Popen(
            [BINARY, *map(str, args)],
            cwd=self.folder,
            env=self.environment | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + DEADLINE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
