"""Included files, folders of experiments, --strict and --junit."""

import re
import shutil
from xml.etree import ElementTree

import pytest
from folders import NO_GNUPLOT, Case, report_on, write_folder

COMMON = """
    source: twice.c
    flags: [-Iheaders]
    params: {n: 100, m: 1}
    buffers: {src: {type: float, count: n}, dst: {type: float, count: n, role: out}}
    args: [src, dst, int: n]
    reference: {source: reference.c}
    restarts: 2
    spacing: 0
    plots: []
"""
TWICE = "void twice(const float *a, float *b, int n) { while (n--) b[n] = FACTOR * a[n]; }"


@pytest.fixture
def suite(ksweep):
    ksweep.write("suite/shared/twice.c", f'#include "factor.h"\n{TWICE}')
    ksweep.write("suite/shared/headers/factor.h", "#define FACTOR 2")
    ksweep.write("suite/shared/reference.c", TWICE.replace("FACTOR", "2"))
    ksweep.write("suite/shared/base.yaml", COMMON)
    ksweep.write("suite/common.yaml", "include: shared/base.yaml\nparams: {m: 2}")
    ksweep.write("suite/a.yaml", "include: common.yaml\nparams: {n: [10, 20]}")
    ksweep.write("suite/b & c.yml", "include: [common.yaml]")
    ksweep.write("suite/paper.yaml", "tables: [{rows: experiment}]")
    ksweep.write("suite/._a.yaml", "\0")
    return "suite"


def outcomes(ksweep, path="junit.xml"):
    """The tag and the name of each test that did not pass."""
    root = ElementTree.parse(ksweep.folder / path).getroot()
    for each in root:
        assert int(each.get("tests")) == len(each)
        assert int(each.get("failures")) == len(each.findall("*/failure"))
    found = [(test[0].tag, test.get("name")) for test in root.iter("testcase")]
    return [(tag, re.sub(r" ?\(\w+\)$", "", name)) for tag, name in found if tag != "system-out"]


def test_an_included_files_paths_start_from_its_folder_and_it_is_kept(ksweep, suite):
    results = ksweep.run("suite/a.yaml")
    assert [(row["n"], row["m"], row["status"]) for row in results.rows] == [
        ("10", "2", "ok"),
        ("20", "2", "ok"),
    ]
    shutil.rmtree(ksweep.folder / suite)
    assert len(ksweep.run(results.folder / "inputs/a.yaml").where(status="ok")) == 2


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "text, message",
    [
        ("include: gone.yaml", "common.yaml:1:10: error: there is no file"),
        ("include: a.yaml", "include each other"),
        ("[1]", "a map of keys"),
        ("include: shared/base.yaml\nrestats: 1", "common.yaml:2:1: error: "),
    ],
)
def test_a_mistake_is_shown_in_the_included_file(ksweep, suite, text, message):
    ksweep.write("suite/common.yaml", text)
    assert message in ksweep("plan", "suite/a.yaml", status=2).stderr


@pytest.mark.both_builds
def test_a_folder_runs_as_one_suite(ksweep, suite):
    counts = ksweep("plan", suite, "--count")
    assert counts.stdout == "suite/a.yaml: 2\nsuite/b & c.yml: 1\n"
    assert "common.yaml" in counts.stderr and "paper.yaml" in counts.stderr
    ksweep("run", suite, "--junit", "junit.xml")
    latest = ksweep.folder / "results/suite/latest"
    links = re.findall('href="(.*?)"', (latest / "index.html").read_text())
    assert links == ["a/report.html", "b%20%26%20c/report.html"] and outcomes(ksweep) == []
    (latest / "index.html").unlink()
    ksweep("report", latest)
    assert (latest / "index.html").exists()

    ksweep.write("suite/b & c.yml", "include: common.yaml\nrestarts: none")
    ksweep("run", suite, "--out", "new", "--junit", "junit.xml", status=2)
    assert outcomes(ksweep) == [("error", "exit status")]
    assert "refused" in (ksweep.folder / "new/index.html").read_text()
    assert "b & c belongs to this suite" in ksweep("report", "new", status=3).stderr
    assert "only in the old suite" in ksweep("compare", latest, "new").stdout
    assert "a/compare/compare.html" in (ksweep.folder / "new/compare/index.html").read_text()
    ksweep("compare", latest, "new", "--fail-slower", "1000%", status=3)


@pytest.mark.sanitized
@pytest.mark.parametrize(
    "other, claim, lenient, strict",
    [
        (Case({"U": 2}, 20), "time_us > 1", [], []),
        (Case({"U": 2}, status="invalid"), "time_us > 1", ["skipped"], ["skipped"]),
        (Case({"U": 2}, status="skipped"), "time_us > 1", ["skipped"], ["failure"]),
        (Case({"U": 2}, status="wrong", reason="<&]]>\1"), "time_us > 1", ["failure"], ["failure"]),
        (Case({"U": 2}, 20), "time_us > 10", ["skipped"], ["failure"]),
        (Case({"U": 2}, 20), "time_us > 10, required: false", ["skipped"], ["skipped"]),
        (Case({"U": 2}, 20), "time_us > 1, cases: U == 3", ["skipped"], ["failure"]),
    ],
)
def test_the_status_and_the_junit_file_agree(ksweep, other, claim, lenient, strict):
    for flags, expected in [((), lenient), (("--strict",), strict)]:
        text, status = f"claims: [{{holds: {claim}}}]", int("failure" in expected)
        flags += ("--junit", "out/junit.xml")
        report_on(ksweep, [Case({"U": 1}, 10), other], text, status, flags=flags)
        assert [tag for tag, _ in outcomes(ksweep, "out/junit.xml")] == expected


@pytest.mark.sanitized
def test_a_strict_comparison_needs_a_partner_for_each_time(ksweep):
    write_folder(ksweep.folder / "old", [Case({"U": 1}, 10), Case({"U": 2}, 10)])
    write_folder(ksweep.folder / "new", [Case({"U": u}, 10 * u) for u in (1, 2, 3)])
    words = ["compare", "old", "new", "--junit", "junit.xml", "--fail-slower"]
    ksweep(*words, "200%", env=NO_GNUPLOT)
    assert outcomes(ksweep) == [("skipped", "U=3")]
    assert (
        "without a partner" in ksweep(*words, "200%", "--strict", status=1, env=NO_GNUPLOT).stderr
    )
    assert outcomes(ksweep) == [("failure", "U=3")]
    ksweep(*words, "5%", status=1, env=NO_GNUPLOT)
    assert outcomes(ksweep) == [("failure", "U=2"), ("skipped", "U=3")]


def test_a_list_of_one_word_labels_its_cases(ksweep):
    path = ksweep.experiment("""
        backend: cpu
        variants: {a: {params: {bench: [atax]}}, b: {params: {bench: [bicg]}}}""")
    rows = ksweep.table("plan", path, "--csv")
    assert [row["bench"] for row in rows] == ["atax", "bicg"]
    for only in ("bench == bicg", f'case == "{rows[1]["case"]}"'):
        assert ksweep.table("plan", path, "--csv", "--only", only) == rows[1:]


def test_an_included_key_may_be_meant_for_other_backends(ksweep):
    ksweep.write("common.yaml", "compiler: gcc\nlaunch: {threads: 2}\n")
    usual = "source: twice.cl\nlaunch: {items: n, shared: 0}\n"
    assert (
        len(ksweep.table("plan", ksweep.experiment(usual + "include: common.yaml"), "--csv")) == 1
    )
    process = ksweep("plan", ksweep.experiment(usual + "compiler: gcc"), status=2)
    assert "'compiler' has no effect" in process.stderr
