"""What the files under cases/ expect, read from their `#=>` comments.

    #=> [COLUMN=VALUE[,VALUE] ...] STATUS[|STATUS][: PATTERN]

A comment inside a variant is about that variant, and one before `variants` about all. The last
that fits a row of results.csv says its status, and a pattern for its reason, in which {COLUMN} is
that cell. The column `kind` is cpu or gpu. `#=> backends NAME ...` limits where the file runs.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from driver import Results, Row

TIMED = {"ok", "unverified"}
FAILED = {"compile_error", "wrong", "crashed", "timeout"}
TIME_COLUMNS = ["time_us", "ci_low_us", "ci_high_us", "min_us", "samples", "best", "gb_per_s"]


@dataclass
class Expectation:
    cells: dict[str, list[str]]
    statuses: list[str]
    pattern: str

    def is_about(self, row: Row) -> bool:
        return all(row[column] in values for column, values in self.cells.items())

    def is_met(self, row: Row) -> bool:
        pattern = re.sub(r"\{(\w+)\}", lambda name: re.escape(row[name[1]]), self.pattern)
        return row["status"] in self.statuses and bool(re.search(pattern, row["reason"]))


class Case:
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.backends = ["cuda", "opencl", "cpu"] + ["vulkan"] * (".comp" in path.read_text())
        self.expectations: list[Expectation] = []
        head, _, variants = path.read_text().partition("\nvariants:\n")
        self.read(head, {})
        for name, text in re.findall(r"^  (\w+):(.*\n(?:    .*\n)*)", variants, re.MULTILINE):
            self.read(text, {"variant": [name]})

    def read(self, text: str, scope: dict[str, list[str]]) -> None:
        for comment in re.findall(r"#=> (.*)", text):
            subject, _, pattern = comment.partition(": ")
            words = subject.split()
            if words[0] == "backends":
                self.backends = words[1:]
                continue
            conditions = (word.split("=") for word in words[:-1])
            cells = scope | {column: values.split(",") for column, values in conditions}
            self.expectations.append(Expectation(cells, words[-1].split("|"), pattern))

    def variants_that_expect(self, status: str) -> list[str]:
        about = (each.cells for each in self.expectations if status in each.statuses)
        return [cells["variant"][0] for cells in about]

    def variants_always_skipped(self) -> list[str]:
        plain = (each for each in self.expectations if list(each.cells) == ["variant"])
        return [each.cells["variant"][0] for each in plain if list(each.statuses) == ["skipped"]]

    def surprise(self, row: Row) -> str | None:
        """How the row differs from what is expected of it, if it does."""
        fitting = [each for each in self.expectations if each.is_about(row)]
        if fitting and fitting[-1].is_met(row):
            return None
        wanted = (
            f"{'|'.join(fitting[-1].statuses)} /{fitting[-1].pattern}/" if fitting else "no row"
        )
        settings = list(row.items())[: list(row).index("status")]
        cells = " ".join(f"{k}={v}" for k, v in settings if v and k not in ("backend", "device"))
        return f"{cells}\n    expected {wanted}\n    got {row['status']}: {row['reason']}"

    def check(self, results: Results, kind: str) -> None:
        """Fails unless a run of this file, on a device of this kind, went as expected."""
        rows = [row | {"kind": kind} for row in results.rows]
        surprises = [surprise for surprise in map(self.surprise, rows) if surprise]
        if surprises:
            pytest.fail(f"{len(surprises)} of {len(rows)}:\n" + "\n".join(surprises[:30]), False)

        statuses = {row["status"] for row in rows}
        assert statuses & TIMED
        assert results.process.returncode == (1 if statuses & FAILED else 0)
        assert "chatter" not in results.process.stdout
        check_only_right_kernels_have_times(results)


def check_only_right_kernels_have_times(results: Results) -> None:
    sampled = {sample["case"] for sample in results.samples}
    for row in results.rows:
        assert (row["case"] in sampled) == (row["status"] in TIMED), row
        if row["status"] in TIMED:
            assert 0 < float(row["min_us"]) <= float(row["time_us"]), row
            assert not {"flat_time", "above_peak"} & set(row["warnings"].split()), row
        else:
            assert row["reason"] and not any(row[column] for column in TIME_COLUMNS), row
        if row["status"] in FAILED:
            assert (results.folder / "logs" / f"{row['case']}.log").exists(), row
