"""The results of a run, as rows, as a data frame and as a notebook shows them."""

from __future__ import annotations

import base64
import contextlib
import csv
import functools
import html
import json
import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .command import Error, call

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]
MAX_ROWS_SHOWN = 60


@functools.cache
def known_types() -> dict[str, str]:
    fields = json.loads(call("schema", "results").stdout)["fields"]
    return {field["name"]: field["type"] for field in fields}


def typed(name: str, cells: list[str]) -> list[Any]:
    """A setting is a number if each of its values is one. An empty cell is None."""
    kinds: dict[str, list[Callable[[str], Any]]] = {"string": [], "number": [float]}
    for kind in kinds.get(known_types().get(name, ""), [int, float]):
        with contextlib.suppress(ValueError):
            return [kind(cell) if cell else None for cell in cells]
    return [cell or None for cell in cells]


def html_row(tag: str, cells: list[Any]) -> str:
    texts = [f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells]
    return f"<tr>{''.join(f'<{tag}>{html.escape(text)}</{tag}>' for text in texts)}</tr>"


class Results:
    """`rows` has a dictionary for each row of results.csv. `summary` is what ksweep printed."""

    def __init__(self, folder: Path, report: Path, exit_status: int, summary: str) -> None:
        self.folder, self.report = folder.resolve(), report.resolve()
        self.exit_status, self.summary = exit_status, summary
        with open(report / "results.csv", encoding="utf-8", errors="replace", newline="") as file:
            self.columns, *lines = csv.reader(file)
        values = [typed(name, [line[i] for line in lines]) for i, name in enumerate(self.columns)]
        self.rows: list[Row] = [dict(zip(self.columns, row)) for row in zip(*values)]

    def to_pandas(self) -> pandas.DataFrame:
        import pandas

        frame = pandas.DataFrame(self.rows, columns=self.columns)
        numbers = [name for name in self.columns if known_types().get(name) == "number"]
        return frame.astype(dict.fromkeys(numbers, float))

    def best(self, only: str | None = None) -> list[Row]:
        """The winner of each problem and device, as `ksweep best --format json` gives it."""
        finished = call("best", self.folder, "--format=json", *([f"--only={only}"] if only else []))
        if not finished.stdout:
            raise Error(finished.stderr)
        winners: list[Row] = json.loads(finished.stdout)
        return winners

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        """The fastest cases with the settings that differ, and then the figures."""
        settings = self.columns[1 : self.columns.index("status")]
        names = [name for name in settings if len({row[name] for row in self.rows}) > 1]
        outcome = ["status", "time_us", "ci_low_us", "ci_high_us", "speedup", "warnings", "reason"]
        names += [name for name in outcome if any(row.get(name) for row in self.rows)]
        rows = sorted(self.rows, key=lambda row: row["time_us"] or float("inf"))[:MAX_ROWS_SHOWN]
        parts = ["<table>", html_row("th", names)]
        parts += [html_row("td", ["" if row[x] is None else row[x] for x in names]) for row in rows]
        parts += [f"</table><p>{len(rows)} of {len(self.rows)} cases, the fastest first.</p>"]
        for figure in sorted(self.report.glob("figures/*.png")):
            data = base64.b64encode(figure.read_bytes()).decode()
            alt = html.escape(figure.stem)
            parts += [f'<img width="700" alt="{alt}" src="data:image/png;base64,{data}">']
        return "\n".join(parts)


def load(folder: str | Path) -> Results:
    """Reads a results folder of any release, finished or not, and leaves it as it is."""
    report = Path(tempfile.mkdtemp(prefix="ksweep-report-"))
    finished = call("report", Path(folder).absolute(), "--out", report)
    if not (report / "results.csv").exists():
        shutil.rmtree(report)
        raise Error(finished.stderr)
    results = Results(Path(folder), report, finished.returncode, finished.stdout)
    weakref.finalize(results, shutil.rmtree, report, True)
    return results
