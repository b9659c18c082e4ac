"""Times a whole process, from before it starts until it has exited."""

import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from outcome import Failed

CACHES = ("KSWEEP_CACHE", "CUDA_CACHE_PATH", "CUPY_CACHE_DIR", "POCL_CACHE_DIR", "XDG_CACHE_HOME")
CACHES += ("TRITON_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH")
MEMORY_PERIOD_S = 0.002


@dataclass
class Finished:
    seconds: float
    output: str
    peak_mb: float
    complaints: str


def empty_caches(folder: Path) -> dict[str, str]:
    """The environment that puts every compile cache into a new folder under `folder`."""
    for name in CACHES:
        (folder / name).mkdir()
    return {name: str(folder / name) for name in CACHES}


class MemoryWatch(threading.Thread):
    """Follows the high-water mark of one process, since getrusage would mix in its children."""

    def __init__(self, process: subprocess.Popen) -> None:
        super().__init__(daemon=True)
        self.status = Path(f"/proc/{process.pid}/status")
        self.peak_mb = 0.0

    def run(self) -> None:
        try:
            while found := re.search(r"VmHWM:\s*(\d+) kB", self.status.read_text()):
                self.peak_mb = int(found[1]) * 1024 / 1e6
                time.sleep(MEMORY_PERIOD_S)
        except (FileNotFoundError, ProcessLookupError):
            pass


def last_lines(text: str) -> str:
    return "".join(f"\n    {line[:400]}" for line in text.strip().splitlines()[-8:])


def run(
    command: Sequence[object],
    timeout_s: float,
    environment: dict[str, str] | None = None,
    folder: Path | None = None,
    watch_memory: bool = False,
) -> Finished:
    """Runs `command` in `folder`, and raises Failed unless it exits with 0."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            words,
            env=os.environ | (environment or {}),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        # Popen.wait with a timeout polls, and would add up to 50 ms.
        deadline = threading.Timer(timeout_s, process.kill)
        deadline.daemon = True
        deadline.start()
        watch = MemoryWatch(process)
        if watch_memory:
            watch.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        deadline.cancel()
        output.seek(0)
        errors.seek(0)
        printed, complaints = (file.read().decode(errors="replace") for file in (output, errors))
    if status != 0:
        cause = f"ran past {timeout_s:g} s" if seconds >= timeout_s else f"exited with {status}"
        raise Failed(f"{Path(words[0]).name} {cause}{last_lines(printed)}{last_lines(complaints)}")
    return Finished(seconds, printed, watch.peak_mb, complaints)
