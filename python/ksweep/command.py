"""Starts the executable that the package carries."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

EXECUTABLE = Path(__file__).with_name("bin") / "ksweep"
BAD_INPUT = 2


class Error(Exception):
    """ksweep refused a request, or left no results. The message is what it printed."""


def environment() -> dict[str, str]:
    """Python functions run in this interpreter, unless KSWEEP_PYTHON names another."""
    return {**os.environ, "KSWEEP_PYTHON": os.environ.get("KSWEEP_PYTHON") or sys.executable}


def main() -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(EXECUTABLE, ["ksweep", *sys.argv[1:]], environment())


def call(*words: str | Path, shows_progress: bool = False) -> subprocess.CompletedProcess[str]:
    """After an interrupt, waits until ksweep has stored what it measured."""
    messages = []
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [EXECUTABLE, *words],
            env=environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    messages.append(line)
                    if shows_progress:
                        sys.stderr.write(line)
            except KeyboardInterrupt:
                process.send_signal(signal.SIGINT)
                sys.stderr.write(process.communicate()[1])
                raise
        output.seek(0)
        printed = os.fsdecode(output.read())
    return subprocess.CompletedProcess(words, process.returncode, printed, "".join(messages))
