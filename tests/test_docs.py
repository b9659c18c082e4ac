"""The manual's examples work, and its references are complete."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import manual
import pytest
from driver import BINARY, DEADLINE_S, ROOT

# What the pages' fragments of YAML take for granted.
AROUND = """
<<:
  source: [multiply.cu, multiply.cl, multiply.c]
  kernel: multiply
  params: {n: 1024, side: 256, chunks: 2, part: 8}
  defines: {memory: [global, shared, texture]}
  buffers:
    a: {type: float, count: n, role: inout}
    b: {type: float, count: n}
    staged: {type: float, count: n, placement: pinned}
    sums: {type: float, count: n, role: out}
  args: [a, b, sums, int: n]
  launch: {items: n, block: [128, 256]}
"""

# The experiments and results that a page's commands take for granted, as commands that make them.
GIVEN = {
    "lab.md": "for name in a b c perlin; do cp test.yaml $name.yaml; done",
    "profiling.md": "cp test.yaml multiply.yaml; ksweep run multiply.yaml",
    "reports.md": "RESTARTS=2 ksweep run test.yaml --out results/old; cp -r results/{old,new}",
}

# Commands that are left out, by what they need. Other tests run them, or their like.
LEFT_OUT = {
    "a GPU": r"^(ncu|compute-sanitizer) |--backend cuda|--device (1|H100)",
    "a person": r"^gdb ",
    "a build": r"^make |^tests/bench/|^git clone|^export PATH",
    "a package": r"^tar xf |share/ksweep/",
}

# Stands before the real one on the path. Runs are kept short, and submit stops before Slurm.
KSWEEP = f"""#!/bin/sh
command=$1 && shift
case $command in
run) exec '{BINARY}' run --restarts "${{RESTARTS:-1}}" --repetitions 1 --set spacing=0 "$@" ;;
submit) exec '{BINARY}' submit --print "$@" ;;
*) exec '{BINARY}' "$command" "$@" ;;
esac
"""

every_page = pytest.mark.parametrize(
    "page", manual.PAGES, ids=lambda page: str(page.relative_to(ROOT))
)


@every_page
def test_links_and_anchors_resolve(page):
    for link in manual.links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in manual.anchors(target), link


def test_the_readme_links_to_every_page():
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(
        manual.links(ROOT / "README.md")
    )


@every_page
def test_yaml_is_accepted(ksweep, page):
    ksweep.write("gtx285.csv", "memory,block,time_s\nshared,256,0.1\n")
    for block in manual.blocks(page):
        if block.language != "yaml" or block.file:
            continue
        is_whole = re.search(r"^buffers:", block.text, re.MULTILINE)
        text = block.text if is_whole else block.text + AROUND
        for source in re.findall(r"[\w-]+\.(?:cu|cl|c)\b", text):
            ksweep.write(source, "")
        ksweep("plan", ksweep.write("example.yaml", text), "--count")


def shell(ksweep, line):
    path = f"{ksweep.folder / 'bin'}:{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-ec", line],
        cwd=ksweep.folder,
        env=ksweep.environment | {"PATH": path},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=DEADLINE_S,
    )


def steady_lines(command):
    """Of the output that a page shows, what is the same on every machine and in every run."""
    if not re.match(r"ksweep (run|replay)", command.line):
        return command.output.splitlines()
    return re.findall(r"^\d+ cases: .*|^  wrong  .*", command.output, re.MULTILINE)


def run_command(ksweep, command):
    line = command.line.replace("NAME.yaml", "stale-output.yaml --set block=32")
    if "gemm.yaml" in line:  # which takes minutes on a GPU
        line = line.replace("ksweep run", "ksweep plan --count")
    if "$TASK" in line:
        line = f"for TASK in $(seq 8); do\n{line}\ndone"
    if line.startswith("valgrind") and not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    if "results/multiply/latest" in line:  # whose case is another than the page's
        line = re.sub(r"\w+$", ksweep.table("plan", "multiply.yaml", "--csv")[0]["case"], line)
    process = shell(ksweep, line.replace("valgrind ksweep", f"valgrind {BINARY}"))
    assert process.returncode == command.status, f"{line}\n{process.stdout}"
    for shown in steady_lines(command):
        assert shown in process.stdout.splitlines(), f"{line}\n{process.stdout}"


@every_page
def test_commands_run_as_typed(ksweep, page):
    ksweep.write("bin/ksweep", KSWEEP).chmod(0o755)
    ksweep.experiment("backend: cpu\nplots: []\nparams: {n: 1000, side: 1}")
    for folder in ("experiments", "kernels"):
        (ksweep.folder / folder).symlink_to(ROOT / folder)
    assert shell(ksweep, GIVEN.get(page.name, "")).returncode == 0
    for block in manual.blocks(page):
        path = ksweep.folder / (block.file or "")
        if block.language == "diff":
            path.write_text(block.applied_to(path.read_text()))
        elif block.file and path.exists():  # as an earlier command wrote it
            assert path.read_text() == block.text
        elif block.file:
            path.write_text(block.text)
        for command in block.commands():
            if not re.search("|".join(LEFT_OUT.values()), command.line):
                run_command(ksweep, command)


def names_in(page: str) -> set[str]:
    spans = re.findall(r"`([^`]+)`", (ROOT / "docs" / page).read_text())
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def test_every_command_and_option_is_in_the_reference(ksweep):
    commands = re.findall(r"^  (\w+) ", ksweep("--help").stdout, re.MULTILINE)
    helps = "".join(ksweep(command, "--help").stdout for command in commands)
    options = re.findall(r"^  (--[\w-]+)", helps, re.MULTILINE)
    assert len(commands) > 10 and {*commands, *options} - names_in("commands.md") == set()


def test_every_column_key_and_record_is_in_the_reference(ksweep):
    path = ksweep.experiment("backend: cpu\nplots: []\nsteps: [kernel: twice]")
    folder = ksweep.run(path).folder
    names = set(json.loads((folder / "run.json").read_text()))
    for table in ("results", "samples", "steps"):
        names |= set((folder / f"{table}.csv").read_text().splitlines()[0].split(","))
    sources = "".join(map(Path.read_text, ROOT.glob("runner/results/*records.c")))
    names |= set(re.findall(r'string_equal\(kind, "(\w+)"\)', sources))
    assert "measurement" in names and names - {"n"} - names_in("results.md") == set()


def test_the_architecture_names_what_exists():
    text = (ROOT / "docs/architecture.md").read_text()
    for folder in ROOT.glob("runner/*/"):
        assert not folder.is_dir() or f"`{folder.name}/`" in text
    for path in re.findall(r"`(\w+/[\w/.-]+)`", text.replace("`build/ksweep`", "")):
        assert (ROOT / path).exists() or (ROOT / "runner" / path).exists(), path
