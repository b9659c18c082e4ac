"""Reads the manual's pages for their examples.

- A block whose paragraph ends in a file's name, as in "this `a.yaml`:", is that file.
- A `diff` block changes the file that is named so.
- Commands are the lines of `sh` blocks, lines after `$ ` in `console` blocks, and lines that start
  with ksweep or a debugger in plain blocks. `# exits with 1` gives another status than 0.
- Any other `yaml` block is an experiment. If it has no top-level `source`, it is only a part
  of one, and test_docs.py supplies the other keys.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from driver import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("experiments/**/*.md")]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
PROGRAMS = ("ksweep ", "gdb ", "valgrind ", "compute-sanitizer ", "ncu ")


@dataclass
class Command:
    line: str
    output: str = ""

    @property
    def status(self) -> int:
        stated = re.search(r"# exits with (\d)", self.line)
        return int(stated[1]) if stated else 0


@dataclass
class Block:
    language: str
    text: str
    file: str | None
    page: Path
    line: int

    def __str__(self) -> str:
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    def commands(self) -> list[Command]:
        if self.language == "console":
            parts = re.split(r"^\$ ", self.text, flags=re.MULTILINE)[1:]
            return [Command(*part.split("\n", 1)) for part in parts]
        lines = self.text.splitlines() if self.language in ("sh", "") else []
        return [Command(line) for line in lines if self.language or line.startswith(PROGRAMS)]

    def applied_to(self, old: str) -> str:
        """Each run of - and + lines replaces; one with only + lines is added at the end."""
        for removed, added in re.findall(r"^(?=[-+])((?:-.*\n)*)((?:\+.*\n)*)", self.text, re.M):
            before, after = (re.sub(r"(?m)^.", "", lines) for lines in (removed, added))
            pattern = re.escape(before).replace("\\\n", r"(?: +#.*)?\n") or r"\Z"
            old, count = re.subn(pattern, lambda _, after=after: after, old, count=1)
            assert count == 1, f"{self.file} has no lines {before!r}"
        return old


def blocks(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        name = re.search(r"`([\w-]+\.\w+)`:\s*\Z", text[: match.start()])
        line = text.count("\n", 0, match.start()) + 1
        yield Block(match[2], match[3], name[1] if name else None, page, line)


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page: Path) -> list[str]:
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))
