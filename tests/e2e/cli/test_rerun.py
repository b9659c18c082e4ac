"""`compare --rerun`: both runs' inputs are measured again, in turns."""

import json
import re

import pytest
from driver import parse_csv

pytestmark = pytest.mark.both_builds

# The kernel logs each restart, and sleeps so that no noise decides.
KERNEL = """
    #include <stdio.h>
    #include <stdlib.h>
    #include <unistd.h>
    void k(int *out) {
        static int has_logged;
        FILE *log = has_logged++ ? NULL : fopen(getenv("TURNS"), "a");
        if (log) {
            fputs("NAME", log);
            fclose(log);
        }
        usleep(DELAY);
        *out = VALUE;
    }
"""
EXPERIMENT = """
    source: k.c
    buffers: {out: {type: int, count: 1, role: out}}
    args: [out]
    reference: {source: one.c}
    restarts: 1
    repetitions: 1
    spacing: 0
    cache: warm
    plots: []
"""


def measure(ksweep, name, delay, value=1, more="", status=0):
    ksweep.environment = ksweep.environment | {"TURNS": str(ksweep.folder / "turns")}
    ksweep.write("one.c", "void one(int *out) { *out = 1; }")
    text = KERNEL.replace("NAME", name).replace("DELAY", str(delay)).replace("VALUE", str(value))
    ksweep.write("k.c", text)
    folder = ksweep.run(ksweep.write("e.yaml", EXPERIMENT + more), status=status).folder
    ksweep.write("turns", "")
    return folder


def test_the_stored_inputs_take_turns_and_are_judged_on_those_times(ksweep):
    old, new = measure(ksweep, "o", 0), measure(ksweep, "n", 3000)
    (ksweep.folder / "k.c").unlink()
    before = (new / "journal.jsonl").read_text()
    process = ksweep("compare", old, new, "--rerun", "--fail-slower", "10%", "--csv", status=1)
    assert [row["verdict"] for row in parse_csv(process.stdout)] == ["slower"]
    turns = re.findall("..", (ksweep.folder / "turns").read_text())
    assert len(turns) >= 12 and set(turns) <= {"on", "no"}
    assert (new / "journal.jsonl").read_text() == before
    ksweep("report", new / "compare/rerun-1/old")
    ksweep("compare", new, old, "--rerun", "--fail-slower", "10%", "--out", new / "compare")
    assert (new / "compare/rerun-2/new/run.json").exists()


def test_a_wrong_kernel_fails_and_edited_inputs_are_refused(ksweep):
    old, new = measure(ksweep, "o", 0), measure(ksweep, "n", 0, value=2, status=1)
    words = ["compare", old, new, "--rerun", "--fail-slower", "10%"]
    assert "1 case broken" in ksweep(*words, status=1).stderr
    (new / "inputs/k.c").write_text((old / "inputs/k.c").read_text())
    assert "k.c" in ksweep(*words, status=2).stderr


def test_only_the_winners_of_searches_are_measured(ksweep):
    search = "    defines: {A: {from: 1, to: 99}}\n    search: {cases: 3}\n    seed: "
    old, new = (
        measure(ksweep, "o", 0, more=search + "1"),
        measure(ksweep, "n", 3000, more=search + "2"),
    )
    assert (
        "slower" in ksweep("compare", old, new, "--rerun", "--fail-slower", "10%", status=1).stderr
    )
    journal = (new / "compare/rerun-1/new/journal.jsonl").read_text().splitlines()
    assert [json.loads(line)["record"] for line in journal].count("case") == 1
