"""Baselines, speed-ups, and the tables that an experiment asks for."""

import shutil
import subprocess

import pytest
from driver import parse_csv
from folders import Case, report_on

pytestmark = pytest.mark.sanitized

TIMES = {
    ("gemm", "base"): 8000,
    ("gemm", "fast"): 1000,
    ("copy", "base"): 40,
    ("copy", "fast"): 20,
}


def kernels(times=TIMES, **more):
    return [
        Case({"bench": bench, "variant": variant}, time, problem=bench, **more)
        if time
        else Case({"bench": bench, "variant": variant}, status="wrong", problem=bench)
        for (bench, variant), time in times.items()
    ]


def rows_of(report):
    return parse_csv(report.text("results.csv"))


def table(report, name="t"):
    return parse_csv(report.text(f"tables/{name}.csv"))


def test_a_speedup_is_over_the_baseline_of_the_same_problem(ksweep):
    base, fast, _, other = rows_of(report_on(ksweep, kernels(), "baseline: variant == base"))
    assert [row["speedup"] for row in (base, fast, other)] == ["1", "8", "2"]
    assert (base["speedup_low"], base["speedup_high"]) == ("1", "1")
    assert float(fast["speedup_low"]) == pytest.approx(8 * 0.99 / 1.01)
    assert float(fast["speedup_high"]) == pytest.approx(8 * 1.01 / 0.99)
    assert fast["baseline_case"] == base["case"] != other["baseline_case"]
    assert fast["problem"] == base["problem"] != other["problem"]


def test_a_picked_baseline_has_its_fresh_time(ksweep):
    cases = [
        Case({"variant": "base", "U": 1}, 90, fresh=100),
        Case({"variant": "base", "U": 2}, 99),
    ]
    cases.append(Case({"variant": "fast"}, 50))
    assert rows_of(report_on(ksweep, cases, "baseline: variant == base"))[2]["speedup"] == "2"


def test_a_baseline_is_on_the_same_device_unless_it_names_one(ksweep):
    times = {("cpu", "a"): 100, ("cpu", "b"): 50, ("cuda", "a"): 10, ("cuda", "b"): 2}
    cases = [Case({"backend": where, "variant": v}, time) for (where, v), time in times.items()]
    for condition, expected in [("variant == a", "1 2 1 5"), ("backend == cpu", "0.5 1 5 25")]:
        rows = rows_of(report_on(ksweep, cases, f"baseline: {condition}"))
        assert [row["speedup"] for row in rows] == expected.split()


def test_a_failed_baseline_gives_no_speedup_and_the_mean_says_so(ksweep):
    cases = kernels(TIMES | {("gemm", "base"): None})
    report = report_on(ksweep, cases, "baseline: variant == base", status=1)
    assert [row["speedup"] for row in rows_of(report)] == ["", "", "1", "2"]
    gemm, _, mean = table(report, "speedup")
    assert (gemm["base"], mean["fast"], mean["note"]) == ("wrong", "2.00", "1 of 2 rows")
    assert "covers 1 of 2" in report.text("figures/speedup.gp") and "No speed-up" in report.output


def test_a_baseline_gives_a_table_and_a_plot_with_a_mean(ksweep):
    report = report_on(ksweep, kernels(), "baseline: variant == base")
    mean = table(report, "speedup")[-1]
    assert [mean[key] for key in ("bench", "fast", "fast low", "fast high")] == [
        "geomean",
        "4.00",
        "3.92",
        "4.08",
    ]
    last = report.points("speedup")[1][-1]
    assert (last["case"], float(last["value"])) == ("geomean", pytest.approx(4))


def test_claims_can_use_speedups(ksweep):
    claims = "[{cases: variant == fast, holds: speedup > LEAST}]"
    for least, verdict in [("1.9", "holds"), ("1.99", "inconclusive")]:
        text = f"{{baseline: variant == base, claims: {claims.replace('LEAST', least)}}}"
        assert report_on(ksweep, kernels(), text).verdict == verdict


def test_a_table_has_one_unit_labels_and_a_bold_best(ksweep):
    text = """
        labels: {base: "Plain & slow", bench: Kernel}
        tables: [{name: t, rows: bench, columns: variant, digits: 1}]"""
    report = report_on(ksweep, kernels(), text)
    assert report.text("tables/t.csv").splitlines()[1].startswith("gemm,8000.0,1000.0,")
    assert "Kernel & Plain \\& slow (µs) & fast (µs)" in report.text("tables/t.tex")
    assert "copy & 40.0 & \\textbf{20.0}" in report.text("tables/t.tex")
    assert "| copy | 40.0 | **20.0** |" in report.text("tables/t.md")
    assert "<b>20.0</b>" in report.text("report.html") and "Table: t" in report.output


def test_each_value_has_its_own_best(ksweep):
    text = "tables: [{name: t, rows: bench, columns: variant, value: [time_us, gb_per_s]}]"
    report = report_on(ksweep, kernels(work={"bytes": 8e6}), text)
    assert "| gemm | 8000 | **1000** | 1.00 | **8.00** |" in report.text("tables/t.md")


def test_a_row_shows_one_problem(ksweep):
    """The smallest size fails for one variant, whose larger size must not stand in for it."""
    cases = [Case({"variant": "a", "n": n}, 10 * n, problem=n) for n in (1, 2)]
    cases += [Case({"variant": "b", "n": 1}, status="wrong", problem=1)]
    cases += [Case({"variant": "b", "n": 2}, 15, problem=2)]
    text = "tables: [{name: t, rows: backend, columns: variant}]"
    report = report_on(ksweep, cases, text, status=1)
    assert "| cuda | **10.0** | wrong |" in report.text("tables/t.md")
    assert "fastest case over n" in report.text("tables/t.md")


def test_the_latex_table_has_every_case_in_one_unit(ksweep):
    times = {(f"k{i}", v): 10.0**i + j for i in range(6) for j, v in enumerate("abcdefghi")}
    report = report_on(ksweep, kernels(times | {("k0", "j"): None}), status=1)
    lines = [line for line in report.text("table.tex").splitlines() if " & k" in line]
    assert len(lines) == 55 and "time (µs)" in report.text("table.tex")
    assert not [line for line in lines if "ms" in line] and "wrong" in lines[9]


def test_a_case_without_rivals_stands_apart(ksweep):
    cases = [Case({"variant": "a", "U": u}, 10 + u, problem=1) for u in (1, 2)]
    report = report_on(ksweep, [*cases, Case({"variant": "b"}, 5, problem=2)])
    assert "\\midrule\nb & " in report.text("table.tex")


@pytest.mark.parametrize(
    "text, message",
    [
        ("baseline: base", "such as baseline: variant == base"),
        ("baseline: time_us > 1", "is a result"),
        ("plots: [{kind: bar, y: speedup}]", "needs a baseline"),
        ("tables: [{rows: bnech}]", "did you mean 'bench'"),
        ("tables: [{rows: bench, columns: bench}]", "both 'rows' and 'columns'"),
        ("tables: [{name: A}, {name: a}]", "its own 'name'"),
        ("tables: [{value: variant}]", "a number is needed"),
        ("tables: [{mean: harmonic}]", "geometric"),
        ("labels: {base: X, fast: X}", "both be shown as 'X'"),
        ("labels: {base: [X]}", "a label is a text"),
    ],
)
def test_a_mistake_is_a_located_error(ksweep, text, message):
    errors = report_on(ksweep, kernels(), text, status=2).errors
    assert message in errors and "example.yaml:1:" in errors


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tables_and_figures_fit_a_column_of_a_paper(ksweep):
    text = """
        baseline: variant == base
        labels: {fast: "50% #1 {x}_y"}
        style: {width: 3in, size: 8}
        tables:
          - {name: t, rows: bench, columns: variant, value: [time_us, speedup], intervals: true,
             mean: geometric}"""
    folder = report_on(ksweep, kernels(), text, draws=True).folder
    (folder / "paper.tex").write_text(r"""
        \documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}
        \begin{table}\input{tables/t}\end{table}
        \begin{figure}\includegraphics{figures/speedup}\end{figure}\end{document}""")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    process = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    assert process.returncode == 0 and "Overfull" not in process.stdout, process.stdout[-2000:]


def test_a_picked_baseline_is_measured_afresh(ksweep):
    path = ksweep.experiment("""
        backend: cpu
        restarts: 2
        plots: []
        baseline: variant == base
        variants: {base: {defines: {U: [1, 2]}}, other: {}}""")
    results = ksweep.run(path)
    fresh = {sample["case"] for sample in results.samples if sample["confirmation"] == "1"}
    assert fresh == {results.row(variant="other")["baseline_case"]}


def test_the_reference_can_be_the_baseline(ksweep):
    results = ksweep.run(ksweep.experiment("backend: cpu\nplots: []\nbaseline: reference"))
    reference, kernel = results.rows
    assert (reference["variant"], reference["status"]) == ("reference", "ok")
    assert kernel["baseline_case"] == reference["case"] and float(kernel["speedup"]) > 0
    assert "reference" not in ksweep("best", results.folder).stdout


def test_a_search_measures_its_baseline(ksweep):
    path = ksweep.experiment("""
        backend: cpu
        plots: []
        params: {n: 1000, k: {from: 1, to: 500}}
        args: [src, dst, int: n + 0 * k]
        search: {cases: 4, strategy: random}
        baseline: k == 137""")
    results = ksweep.run(path)
    assert {row["baseline_case"] for row in results.rows} == {results.row(k=137)["case"]}
    assert results.row(k=137)["stage"] != "screening"
    assert results.row(winner=1)["stage"] == "confirmation"


def test_a_row_does_not_set_a_small_problem_beside_a_large_one(ksweep):
    cases = [
        Case({"variant": variant, "n": n}, time, problem=n)
        for variant, n, time in [("a", 1, 10), ("a", 2, 1000), ("b", 2, 500)]
    ]
    text = "tables: [{name: t, rows: backend, columns: variant}]"
    assert "500" not in report_on(ksweep, cases, text).text("tables/t.csv")


def test_names_that_pdflatex_lacks_stay_different(ksweep):
    cases = [Case({"variant": name}, 10) for name in "\u03b1\u03b2\u4e00"]
    text = report_on(ksweep, cases, "tables: [{name: t}]").text("tables/t.tex")
    assert all(word in text for word in (r"$\alpha$", r"$\beta$", "U+4E00"))
