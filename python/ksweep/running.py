"""Runs an experiment that is a file or a dictionary."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from .command import BAD_INPUT, Error, call
from .results import Results, load

OPTIONS = ("backend", "device", "only")


def plain(value: Any) -> Any:
    """What JSON lacks: paths, NumPy's values, and ranges."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise TypeError(f"an experiment cannot hold {value!r}")


def as_yaml(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False, allow_nan=False, indent=indent)


def word_for(name: str, value: Any) -> str:
    if name not in OPTIONS:
        return f"--set={name}={value if isinstance(value, str) else as_yaml(value)}"
    return f"--{name}={','.join(value) if isinstance(value, (list, tuple)) else value}"


def run_file(path: Path, out: str | Path | None, settings: dict[str, Any]) -> Results:
    words = [word_for(name, value) for name, value in settings.items()]
    words += [] if out is None else [f"--out={out}"]
    finished = call("run", os.path.join(".", path), *words, shows_progress=True)
    places = re.findall(r"^(?:  Results: (.*)|Index: (.*)/index\.html)$", finished.stdout, re.M)
    if not places or (finished.returncode == BAD_INPUT and path.is_file()):
        raise Error(finished.stderr)
    folder, suite = places[-1]
    if suite:
        return load(suite)
    return Results(Path(folder), Path(folder), finished.returncode, finished.stdout)


def run(
    experiment: str | Path | Mapping[str, Any], out: str | Path | None = None, **settings: Any
) -> Results:
    """Measures an experiment. A dictionary has a file's keys, and its paths start from here.

    Each setting is a `--set`, but for `backend`, `device` and `only`, which are those options.
    Failed cases raise no error: see `exit_status`, and each row's `status`.
    """
    if not isinstance(experiment, Mapping):
        return run_file(Path(experiment), out, settings)
    if out is None:
        out = f"results/experiment/{datetime.now(timezone.utc):%Y%m%d-%H%M%S-%f}"
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="experiment-", suffix=".yaml", dir="."
    ) as file:
        print(as_yaml({"title": "Experiment", **experiment}, indent=1), file=file, flush=True)
        return run_file(Path(os.path.basename(file.name)), out, settings)
