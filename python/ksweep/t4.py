"""Converts a run to results in the T4 format, whose times are in milliseconds."""

from __future__ import annotations

import collections
import csv
import json
import re
from pathlib import Path
from typing import Any

from .results import Results, Row, load

INVALIDITIES = {
    "ok": "correct",
    "unverified": "correct",
    "wrong": "correctness",
    "compile_error": "compile",
    "crashed": "runtime",
    "timeout": "timeout",
    "invalid": "constraints",
}


def configuration_names(results: Results, settings: list[Row]) -> list[str]:
    """The defines, and the other settings that differ between cases and follow from no other."""
    return [
        each["name"]
        for each in settings
        if each["name"] in results.columns and each["name"] != "kernel_tuner"
        if each.get("define")
        or (each["axis"] or each["name"] in ("variant", "backend", "device"))
        and len({row[each["name"]] for row in results.rows}) > 1
    ]


def runtimes_of(results: Results) -> dict[tuple[str, str], list[float]]:
    runtimes = collections.defaultdict(list)
    with open(
        results.report / "samples.csv", encoding="utf-8", errors="replace", newline=""
    ) as file:
        for sample in csv.DictReader(file):
            runtimes[sample["case"], sample["device"]].append(float(sample["time_us"]) / 1e3)
    return runtimes


def result_of(
    row: Row, names: list[str], readings: list[str], runtimes: list[float]
) -> dict[str, Any]:
    times = {"time": "time_us", "time_low": "ci_low_us", "time_high": "ci_high_us"}
    # The schema names the first of these, and Kernel Tuner writes the second.
    costs = dict.fromkeys(["compilation_time", "compilation"], row["compile_ms"] or 0)
    # ksweep does not keep these for each case, and autotuning_methodology insists on them.
    costs |= dict.fromkeys(["framework", "search_algorithm", "validation"], 0)
    return {
        "configuration": {name: row[name] for name in names if row[name] is not None},
        "times": costs | {"runtimes": runtimes},
        "invalidity": INVALIDITIES[row["status"]],
        "correctness": int(row["status"] == "ok"),
        "measurements": [
            {"name": name, "value": row[column] / 1e3, "unit": "ms"}
            for name, column in times.items()
            if row[column] is not None
        ]
        + [{"name": name, "value": row[name]} for name in readings if row[name] is not None],
    }


def objectives_of(results: Results, goal: str) -> list[str]:
    """T4 has no expressions, so these are the columns that `minimize` reads."""
    names = dict.fromkeys(re.findall(r"[A-Za-z_][\w.]*", goal))
    return ["time" if name == "time_us" else name for name in names if name in results.columns]


def convert(folder: Path) -> dict[str, Any]:
    """Cases that were skipped, or are still pending, are left out."""
    results = load(folder)
    with open(results.folder / "journal.jsonl", encoding="utf-8") as journal:
        plan, search = json.loads(journal.readline()), json.loads(journal.readline())
    names, runtimes = configuration_names(results, plan["settings"]), runtimes_of(results)
    goals = objectives_of(results, search.get("minimize", "time_us"))
    readings = [name for name in dict.fromkeys(plan.get("observed", []) + goals) if name != "time"]
    rows = [row for row in results.rows if row["status"] in INVALIDITIES]
    return {
        "schema_version": "1.0.0",
        "metadata": {"timeunit": "milliseconds"},
        "results": [
            {"objectives": goals}
            | result_of(row, names, readings, runtimes[row["case"], row["device"]])
            for row in rows
        ],
    }
