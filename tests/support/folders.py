"""Results folders with chosen times, so that every verdict on them is known in advance."""

import hashlib
import json
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

DEVICES = {"cuda": "Example GPU", "opencl": "Example GPU", "cpu": "Example CPU"}


@dataclass
class Case:
    """Its restarts' medians lie evenly from `spread` below `time` to as far above it."""

    settings: dict[str, Any]
    time: float | None = None
    spread: float = 0.01
    status: str = "ok"
    reason: str = ""
    restarts: int = 6
    fresh: float | None = None  # its time when it is picked and measured again
    medians: list[float] | None = None  # in place of those, as factors of the time
    problem: Any = 0
    work: dict[str, float] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    ceilings: dict[str, float] = field(default_factory=dict)  # of its device and thread count
    readings: dict[str, float | None] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def short_hash(thing: Any) -> str:
    return hashlib.sha1(json.dumps(thing, sort_keys=True).encode()).hexdigest()[:12]


def settings_of(case: Case) -> dict[str, Any]:
    backend = case.settings.get("backend", "cuda")
    settings = {"backend": backend, "device": DEVICES[backend]} | case.settings
    return {name: value for name, value in settings.items() if value is not None}


def name_of(case: Case) -> str:
    return short_hash({k: v for k, v in settings_of(case).items() if k != "device"})


def plan_record(cases: list[Case], constants: tuple[str, ...]) -> dict[str, Any]:
    words = {"variant": {}, "backend": dict.fromkeys(DEVICES), "device": {}}
    for case in cases:
        for name, value in case.settings.items():
            known = words.setdefault(name, {})
            if isinstance(value, str) and name != "device":
                known[value] = None
    settings = [
        {"name": name, "axis": None if name in constants else name, "words": list(known)}
        for name, known in words.items()
    ]
    observed = list({name: None for case in cases for name in case.readings})
    plan = {"record": "plan", "version": 1, "precision": 0}
    return plan | {"settings": settings, "observed": observed}


def measurements(case: Case, time: float, first: int) -> list[dict[str, Any]]:
    records = []
    for index in range(case.restarts):
        place = 2 * index / (case.restarts - 1) - 1 if case.restarts > 1 else 0
        median = time * (case.medians[index] if case.medians else 1 + case.spread * place)
        samples = [median * (1 + case.spread * step) for step in (0.3, -0.4, 0, 1.5, -0.2)]
        record = {"record": "measurement", "case": name_of(case), "restart": first + index}
        records.append(
            record | {"status": case.status, "timer": "cupti", "times_us": samples} | case.facts
        )
    return records


def journal_of(cases: list[Case], constants: tuple[str, ...]) -> list[dict[str, Any]]:
    records = [plan_record(cases, constants)]
    for case in cases:
        name = name_of(case)
        record = {"record": "case", "case": name, "settings": settings_of(case), "series": name}
        records.append(record | {"problem": short_hash(case.problem)} | case.work)
    for case in cases:
        record = {"record": "measurement", "case": name_of(case), "restart": 1}
        if case.time:
            records += measurements(case, case.time, 1)
        elif case.status != "pending":
            records.append(record | {"status": case.status, "reason": case.reason or "it failed"})
        for kind, values in (("ceilings", case.ceilings), ("observation", case.readings)):
            if values:
                records.append(record | {"record": kind, "values": values, "notes": case.notes})
        if case.fresh:
            records.append({"record": "pick", "case": name_of(case)})
            records += measurements(case, case.fresh, case.restarts + 1)
    return records


def write_folder(
    folder: Path,
    cases: list[Case],
    experiment: str = "title: An example",
    files: dict[str, str | bytes] | None = None,
    constants: tuple[str, ...] = (),
    experiment_name: str = "example",
    **provenance: Any,
) -> Path:
    """`files` go beside the experiment. Every setting but the `constants` is an axis."""
    (folder / "inputs").mkdir(parents=True)
    for name, text in ({"example.yaml": textwrap.dedent(experiment)} | (files or {})).items():
        (folder / "inputs" / name).write_bytes(text.encode() if isinstance(text, str) else text)
    lines = [json.dumps(record) + "\n" for record in journal_of(cases, constants)]
    (folder / "journal.jsonl").write_text("".join(lines))
    run = {
        "version": 1,
        "command": ["ksweep", "run", "example.yaml"],
        "experiment": {"name": experiment_name, "path": "inputs/example.yaml", "settings": []},
        "devices": [{"backend": "cuda", "name": DEVICES["cuda"], "driver": "580"}],
    }
    (folder / "run.json").write_text(json.dumps(run | provenance))
    return folder


NO_GNUPLOT = {"PATH": "/nonexistent"}


@dataclass
class Report:
    """A folder that `ksweep report` has been run on."""

    folder: Path
    output: str
    errors: str

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    @property
    def verdicts(self) -> list[tuple[str, str]]:
        """Each verdict with its group, in the order of report.md."""
        pattern = r"^- \*\*(holds|fails|inconclusive|not run)\*\*(?: \((.*?)\))?"
        return re.findall(pattern, self.text("report.md"), re.MULTILINE)

    @property
    def verdict(self) -> str:
        ((only, _),) = self.verdicts
        return only

    @property
    def findings(self) -> list[tuple[str, str, str]]:
        """The subject, topic and sentence of each, as on the terminal."""
        found, subject = [], ""
        for line in self.output.partition("\nFindings\n")[2].split("\n\n")[0].splitlines():
            if line.startswith("    "):
                found.append((subject, *line.split(maxsplit=1)))
            else:
                subject = line.strip()
        return found

    def said(self, topic: str) -> list[str]:
        return [sentence for _, each, sentence in self.findings if each == topic]

    @property
    def figures(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("figures/*.gp"))

    def points(self, figure: str) -> list[list[dict[str, str]]]:
        """The data of a figure, series by series."""
        head, *blocks = self.text(f"figures/{figure}.dat").split("# series ")
        columns = head.splitlines()[1].removeprefix("# ").split("\t")
        lines = [block.split("\n\n")[0].splitlines()[1:] for block in blocks]
        return [[dict(zip(columns, x.split("\t"), strict=True)) for x in each] for each in lines]

    def words(self, figure: str) -> list[str]:
        """Every piece of text that a figure's SVG file shows."""
        tree = ElementTree.parse(self.folder / f"figures/{figure}.svg")
        return ["".join(text.itertext()).strip() for text in tree.findall(".//{*}text")]


def report_on(
    ksweep: Any,
    cases: list[Case],
    experiment: str = "title: An example",
    status: int | None = 0,
    draws: bool = False,
    flags: tuple[str, ...] = (),
    **more: Any,
) -> Report:
    """Writes a folder and reports on it, without gnuplot unless it `draws`."""
    ksweep.runs += 1
    folder = write_folder(ksweep.folder / f"folder{ksweep.runs}", cases, experiment, **more)
    process = ksweep("report", folder, *flags, status=status, env=None if draws else NO_GNUPLOT)
    return Report(folder, process.stdout, process.stderr)
