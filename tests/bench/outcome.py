"""What a benchmark found, and the table that shows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


class Skipped(Exception):
    """This machine lacks something that the measurement needs."""


class Failed(Exception):
    """The measurement ran and gave nothing that can be trusted."""


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    target: str = ""
    met: bool | None = None

    def cells(self) -> list[str]:
        number = f"{self.value:,.0f}" if abs(self.value) >= 1000 else f"{self.value:.4g}"
        verdict = {True: "met", False: "MISSED", None: "not judged"}[self.met]
        return [self.name, f"{number} {self.unit}", self.target, verdict if self.target else ""]


@dataclass
class Outcome:
    name: str
    title: str
    figures: list[Figure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    seconds: float = 0

    def add(self, name: str, value: float, unit: str) -> None:
        self.figures.append(Figure(name, value, unit))

    def at_least(self, limit: float, name: str, value: float, unit: str) -> None:
        self.figures.append(Figure(name, value, unit, f"at least {limit:g}", value >= limit))

    def at_most(self, limit: float, name: str, value: float, unit: str) -> None:
        self.figures.append(Figure(name, value, unit, f"at most {limit:g}", value <= limit))

    def within(self, limit: float, name: str, value: float, unit: str) -> None:
        self.figures.append(Figure(name, value, unit, f"within {limit:.3g}", abs(value) <= limit))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def withhold_verdicts(self, why: str) -> None:
        for figure in self.figures:
            if figure.met is not None:
                figure.met = None
                self.note(f"not judged: {why}")

    @contextmanager
    def part(self, name: str = "") -> Iterator[None]:
        """Runs a part whose absence or failure is recorded and leaves the rest standing."""
        prefix = f"{name}: " if name else ""
        try:
            yield
        except Skipped as reason:
            self.skipped.append(f"{prefix}{reason}")
        except Failed as reason:
            self.failed.append(f"{prefix}{reason}")
        except Exception as error:
            self.failed.append(f"{prefix}{error!r}")

    def table(self) -> str:
        rows = [figure.cells() for figure in self.figures]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += self.notes
        lines += [f"skipped: {reason}" for reason in self.skipped]
        lines += [f"FAILED: {reason}" for reason in self.failed]
        return "\n".join(f"  {line}" for line in lines)

    def summary(self) -> str:
        verdicts = [figure.met for figure in self.figures if figure.target]
        counts = {
            "met": verdicts.count(True),
            "MISSED": verdicts.count(False),
            "not judged": verdicts.count(None),
            "skipped": len(self.skipped),
            "FAILED": len(self.failed),
        }
        return (
            ", ".join(f"{count} {word}" for word, count in counts.items() if count) or "see above"
        )
