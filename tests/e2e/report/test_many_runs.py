"""One report over many runs, and reports that are written elsewhere."""

import re

import pytest
from driver import parse_csv
from folders import NO_GNUPLOT, Case, Report, write_folder

pytestmark = pytest.mark.sanitized


def write_run(ksweep, path, cases, day=1, source="a", name="example", text="title: One"):
    return write_folder(
        ksweep.folder / path,
        cases,
        text,
        experiment_name=name,
        started=f"2030-01-{day:02}T00:00:00Z",
        host={"name": "node"},
        git={"commit": f"{day:02}" * 20},
        sources={"k.c": source},
    )


def joined(ksweep, *words, status=0):
    process = ksweep("report", *words, "--out", "all", status=status, env=NO_GNUPLOT)
    return Report(ksweep.folder / "all", process.stdout, process.stderr)


def test_runs_with_different_columns_make_one_table(ksweep):
    write_run(ksweep, "runs/a", [Case({"n": 1, "host": 7}, 10)], day=2, name="first")
    write_run(ksweep, "runs/deep/b", [Case({"m": 5}, 20, readings={"energy": 3})], name="second")
    report = joined(ksweep, "runs", "runs/a")
    older, newer = parse_csv(report.text("results.csv"))
    wanted = ["experiment", "run", "host", "started", "n", "m", "host_setting", "time_us", "energy"]
    assert [older[key] for key in wanted] == [
        *["second", "runs/deep/b", "node", "2030-01-01T00:00:00Z"],
        *["", "5", "", "20", "3"],
    ]
    assert (newer["commit"], newer["n"], newer["host_setting"]) == ("02" * 20, "1", "7")
    assert not (ksweep.folder / "runs/a/report.html").exists()


def test_a_spec_gives_the_baseline_and_the_tables(ksweep):
    for name, time in [("gemm", 10), ("copy", 40)]:
        cases = [Case({"variant": "base"}, 80), Case({"variant": "fast"}, time)]
        write_run(ksweep, name, cases, name=name)
    spec = """
        baseline: variant == base
        tables: [{name: t, rows: experiment, columns: variant, value: speedup, mean: geometric}]"""
    report = joined(ksweep, "gemm", "copy", "--spec", ksweep.write("spec.yaml", spec))
    assert [row["fast"] for row in parse_csv(report.text("tables/t.csv"))] == [
        "8.00",
        "2.00",
        "4.00",
    ]


@pytest.mark.parametrize(
    "times, sources, changes",
    [
        ([100, 101, 130, 131, 100, 99], "aaaaaa", [(3, "slower"), (5, "faster")]),
        ([100, 100, 130, 100, 100, 130], "aaaaaa", []),
        ([100, 100, 130, 100, 100, 100], "aabccc", [(3, "slower"), (4, "faster")]),
        ([100, 103, 100, 104, 104, 100], "abcdef", []),
        ([100, 102, 104, 106, 108, 110, 112], "abcdefg", [(6, "slower")]),
    ],
)
def test_a_history_marks_real_changes(ksweep, times, sources, changes):
    for day, (time, source) in enumerate(zip(times, sources, strict=True), 1):
        write_run(ksweep, f"runs/{9 - day}", [Case({}, time, 0.002)], day, source)
    report = joined(ksweep, "runs")
    marks = [point["knee"] for point in report.points("history-example")[0]]
    named = {"2": "slower", "3": "faster"}
    assert [(i + 1, named[mark]) for i, mark in enumerate(marks) if mark != "0"] == changes
    listed = re.findall(r"#(\d) +(slower|faster)", report.output)
    assert [(int(run), change) for run, change in listed] == changes


def test_the_status_is_the_worst_of_the_runs(ksweep):
    wrong = [Case({"U": 1}, status="wrong"), Case({"U": 2}, 5)]
    expecting = "claims: [{cases: U == 1, holds: status == wrong}]"
    write_run(ksweep, "good", wrong, text=expecting)
    write_run(ksweep, "also", wrong, text=expecting)
    write_run(ksweep, "bad", wrong)
    joined(ksweep, "good", "also")
    assert "bad" in joined(ksweep, "good", "bad", status=1).output.partition("Summary")[2]


def test_a_report_elsewhere_leaves_the_run_as_it_is(ksweep):
    folder = write_run(ksweep, "run", [Case({}, 5)])
    before = sorted(folder.rglob("*"))
    report = joined(ksweep, "run")
    assert sorted(folder.rglob("*")) == before and "Provenance" in report.text("report.html")
    assert "experiment" not in parse_csv(report.text("results.csv"))[0]


def test_no_runs_own_report_is_replaced_by_another(ksweep):
    for name in "ab":
        write_run(ksweep, name, [Case({}, 5)])
    assert "own report" in ksweep("report", "a", "--out", "b", status=2).stderr
    assert "needs --out" in ksweep("report", "a", "--spec", "s.yaml", status=2).stderr
    assert "no run.json" in joined(ksweep, "a", "missing", status=2).errors


def test_a_later_run_of_a_case_replaces_the_earlier_ones(ksweep):
    write_run(ksweep, "runs/1", [Case({"variant": "a"}, 10), Case({"variant": "b"}, 5)], 1)
    later = [Case({"variant": "a"}, 20), Case({"variant": "b"}, status="wrong")]
    write_run(ksweep, "runs/2", later, 2)
    spec = """
        tables: [{name: last, rows: experiment, columns: variant}, {name: all, rows: run}]
        plots: [{kind: bar, name: bars, x: variant}]"""
    report = joined(ksweep, "runs", "--spec", ksweep.write("spec.yaml", spec), status=1)
    assert report.text("tables/last.csv").splitlines()[1].startswith("example,20.0,wrong")
    assert [row["run"] for row in parse_csv(report.text("tables/all.csv"))] == ["runs/1", "runs/2"]
    assert [point["status"] for point in report.points("bars")[0]] == ["ok", "wrong"]
    assert re.search(r"#2 +b +wrong", report.output)
    assert [point["status"] for point in report.points("history-example")[0]] == ["ok", "wrong"]
