"""The manual's examples work, and its references are complete."""

import json
import os
import re
import shutil
import subprocess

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
    "clusters.md": "cp test.yaml perlin.yaml",
    "compare.md": "ksweep run test.yaml --out results/old; cp -r results/{old,new}",
    "debugging.md": "ksweep run multiply.yaml",
    "lab.md": "for name in a b c perlin; do cp test.yaml $name.yaml; done",
    "plots.md": "sed -i '/^plots:/d' multiply.yaml",
}

# The pages whose commands need intervals, and so more than one restart.
NEED_INTERVALS = {"compare.md", "recipes.md"}

# Who makes the commits of a recipe, whatever the user's own settings are.
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "EMAIL": "reader@example.org"}
GIT |= {"GIT_AUTHOR_NAME": "Reader", "GIT_COMMITTER_NAME": "Reader"}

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
run) exec '{BINARY}' run --restarts "$RESTARTS" --repetitions 1 --set spacing=0 "$@" ;;
submit) exec '{BINARY}' submit --print "$@" ;;
*) exec '{BINARY}' "$command" "$@" ;;
esac
"""


def commands_to_run(block):
    left_out = "|".join(LEFT_OUT.values())
    return [command for command in block.commands() if not re.search(left_out, command.line)]


# Each test gets only the pages or blocks in which it has something to check.
BLOCKS = [block for page in manual.PAGES for block in manual.blocks(page)]
EXPERIMENTS = [block for block in BLOCKS if block.language == "yaml" and not block.file]
PAGES_WITH_LINKS = [page for page in manual.PAGES if manual.links(page)]
PAGES_WITH_COMMANDS = sorted({block.page for block in BLOCKS if commands_to_run(block)})
assert EXPERIMENTS and PAGES_WITH_LINKS and PAGES_WITH_COMMANDS


def page_name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", PAGES_WITH_LINKS, ids=page_name)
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


@pytest.mark.parametrize("block", EXPERIMENTS, ids=str)
def test_yaml_is_accepted(ksweep, block):
    is_whole = re.search(r"^source:", block.text, re.MULTILINE)
    text = block.text if is_whole else block.text + AROUND
    for source in re.findall(r"[\w-]+\.(?:cu|cl|comp|c|py)\b", text):
        ksweep.write(source, "")
    for other in manual.blocks(block.page):
        if other.language in ("c", "csv") and other.file:
            ksweep.write(other.file, other.text)
    assert int(ksweep("plan", ksweep.write("example.yaml", text), "--count").stdout) > 0


def shell(ksweep, line):
    path = f"{ksweep.folder / 'bin'}:{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-ec", line],
        cwd=ksweep.folder,
        env=ksweep.environment | GIT | {"PATH": path},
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
    if "--fail-slower" in line:  # noise must not decide, so the gate gets the same run twice
        line = re.sub(r"compare \S+ (\S+)", r"\g<0> && ksweep compare \1 \1", line)
        line = line.replace("--rerun --fail-slower 5%", "--rerun --fail-slower 500%")
    if line.startswith("valgrind") and not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    if "results/multiply/latest" in line:  # whose case is another than the page's
        line = re.sub(r"\w+$", ksweep.table("plan", "multiply.yaml", "--csv")[0]["case"], line)
    process = shell(ksweep, line.replace("valgrind ksweep", f"valgrind {BINARY}"))
    assert process.returncode == command.status, f"{line}\n{process.stdout}"
    for shown in steady_lines(command):
        assert shown in process.stdout.splitlines(), f"{line}\n{process.stdout}"


@pytest.mark.parametrize("page", PAGES_WITH_COMMANDS, ids=page_name)
def test_commands_run_as_typed(ksweep, page):
    ksweep.write("bin/ksweep", KSWEEP).chmod(0o755)
    ksweep.experiment("backend: cpu\nplots: []\nparams: {n: 1000, side: 1}")
    shutil.copy(ksweep.folder / "test.yaml", ksweep.folder / "multiply.yaml")
    ksweep.environment["PYTHONPATH"] = str(ROOT / "build/packages")
    ksweep.environment["RESTARTS"] = "2" if page.name in NEED_INTERVALS else "1"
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
        for command in commands_to_run(block):
            run_command(ksweep, command)


def names_in(page: str) -> set[str]:
    spans = re.findall(r"`([^`]+)`", manual.prose(ROOT / "docs" / page))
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
    journal = (ROOT / "runner/results/journal.c").read_text()
    names |= set(re.findall(r'string_equal\(kind, "(\w+)"\)', journal))
    assert "measurement" in names and names - {"n"} - names_in("results.md") == set()


def test_the_architecture_names_what_exists():
    text = (ROOT / "docs/architecture.md").read_text()
    for folder in ROOT.glob("runner/*/"):
        assert not folder.is_dir() or f"`{folder.name}/`" in text
    for path in re.findall(r"`(\w+/[\w/.-]+)`", text.replace("`build/ksweep`", "")):
        assert (ROOT / path).exists() or (ROOT / "runner" / path).exists(), path
