"""Which figures are drawn, and what they show."""

import re
import shutil
import subprocess

import pytest
from folders import NO_GNUPLOT, Case, report_on

pytestmark = pytest.mark.sanitized

BLOCKS = [32, 64, 128, 256, 512, 1024]
MAGIC = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}


def sweep(**axes):
    """Every combination; `n` is the problem, and the last case of each is the fastest."""
    combinations = [{}]
    for name, values in axes.items():
        combinations = [old | {name: value} for old in combinations for value in values]
    return [
        Case(each, each.get("n", 1) * (10 + 100 / (i + 1)), problem=each.get("n"))
        for i, each in enumerate(combinations)
    ]


def kind_of(report, figure):
    script = report.text(f"figures/{figure}.gp")
    marks = {
        "line": "# Lines with",
        "bar": "# Bars with",
        "heatmap": "# A cell",
        "samples": "strip",
    }
    return next(kind for kind, mark in marks.items() if mark in script)


@pytest.mark.parametrize(
    "axes, figures",
    [
        ({}, {"samples": ("samples", 1)}),
        ({"variant": ["a", "b"]}, {"time_us-by-variant": ("bar", 1)}),
        ({"variant": list("abc"), "cache": ["cold", "warm"]}, {"time_us-by-variant": ("bar", 2)}),
        ({"U": range(1, 9), "block": range(32, 1025, 32)}, {"time_us-by-block": ("line", 8)}),
        ({"backend": ["cuda", "opencl"], "block": BLOCKS}, {"time_us-by-block": ("line", 2)}),
        ({"block_x": [1, 2, 4], "block_y": BLOCKS}, {"time_us-by-block_x-block_y": ("heatmap", 1)}),
        (
            {"variant": ["a", "b"], "n": [1, 2, 4], "block": BLOCKS},
            {"time_us-by-block": ("line", 2), "time_us-by-n": ("line", 2)},
        ),
        (
            {"backend": ["cuda", "opencl"], "variant": list("abcde"), "block": BLOCKS},
            {"time_us-by-block-cuda": ("line", 5), "time_us-by-block-opencl": ("line", 5)},
        ),
    ],
)
def test_the_figures_chosen_without_plots(ksweep, axes, figures):
    report = report_on(ksweep, sweep(**axes))
    found = {name: (kind_of(report, name), len(report.points(name))) for name in report.figures}
    assert found == figures


@pytest.mark.parametrize(
    "plot",
    [
        "kind: line, x: block, by: variant",
        "kind: bar, x: block, by: variant",
        "kind: bar, x: block, by: variant, log: y",
        "kind: heatmap, x: block, y: variant",
        "kind: samples, x: block, by: variant",
    ],
)
def test_every_kind_shows_failures_as_failures_and_marks_the_best(ksweep, plot):
    cases = sweep(variant=["a", "b"], block=BLOCKS)
    cases[2] = Case(cases[2].settings, status="crashed")
    report = report_on(ksweep, cases, f"plots: [{{name: f, {plot}}}]", status=1, draws=True)
    for extension, magic in MAGIC.items():
        assert (report.folder / f"figures/f.{extension}").read_bytes().startswith(magic)
    points = [point for series in report.points("f") for point in series]
    assert [point["value"] for point in points if point["status"] == "crashed"] == ["NaN"]
    (fastest,) = [float(point["value"]) for point in points if point["fastest"] == "1"]
    assert fastest == pytest.approx(cases[-1].time)
    words = " ".join(report.words("f"))
    assert "crashed" in words and "time (µs)" in words and "fastest" in words.lower()
    assert f"{report.folder}/figures/f.png" in report.output


def test_unnamed_axes_are_reduced_to_the_fastest_and_the_figure_says_so(ksweep):
    cases = sweep(U=[1, 2], block=BLOCKS)
    report = report_on(ksweep, cases, "plots: [{name: f, x: block}]", draws=True)
    (points,) = report.points("f")
    assert [float(p["value"]) for p in points] == pytest.approx([c.time for c in cases[6:]])
    assert "the fastest case over U" in " ".join(report.words("f"))
    assert {str(block) for block in BLOCKS} <= set(report.words("f"))


def test_expressions_carry_intervals_and_per_makes_figures(ksweep):
    cases = [Case({"n": n, "variant": v}, 100, spread=0.25) for n in (8, 16) for v in "ab"]
    plot = "{name: f, x: 2 * n, y: n / time_us, per: variant, cases: n > 8}"
    report = report_on(ksweep, cases, f"plots: [{plot}]")
    assert report.figures == ["f-a", "f-b"]
    ((point,),) = report.points("f-a")
    numbers = [float(point[name]) for name in ("x", "value", "low", "high")]
    assert numbers == pytest.approx([32, 16 / 100, 16 / 125, 16 / 75])


def test_a_case_that_x_does_not_apply_to_is_a_level_line(ksweep):
    cases = sweep(block=BLOCKS) + [Case({"backend": "cpu"}, 900)]
    _, level = report_on(ksweep, cases).points("time_us-by-block")
    assert [point["value"] for point in level] == ["900", "900"]
    assert float(level[0]["x"]) < 32 and float(level[1]["x"]) > 1024


def test_the_mark_is_on_the_fastest_of_all_devices(ksweep):
    cases = sweep(block=BLOCKS) + [Case({"backend": "opencl", "block": 64}, 1, problem=None)]
    points = sum(report_on(ksweep, cases).points("time_us-by-block"), [])
    assert [point["value"] for point in points if point["fastest"] == "1"] == ["1"]


def test_bars_that_are_asked_for_are_cut_only_in_a_crowd_and_by_whole_groups(ksweep):
    plot = "plots: [{name: f, kind: bar, x: a, by: b}]"
    report = report_on(ksweep, sweep(a=range(20), b=range(20)), plot)
    assert [len(series) for series in report.points("f")] == [20] * 20
    report = report_on(ksweep, sweep(a=range(150), b=range(4)), plot)
    assert [len(series) for series in report.points("f")] == [100] * 4
    assert "The 400 in the fastest groups, of 600" in report.text("figures/f.gp")


def test_a_crowd_of_lines_is_thinned_with_a_note(ksweep):
    report = report_on(ksweep, sweep(a=range(500), b=range(3)), "plots: [{name: f, x: b, by: a}]")
    assert len(report.points("f")) == 100 and "100 of the 500" in report.text("figures/f.gp")


def test_a_script_can_be_edited_and_redrawn_elsewhere(ksweep):
    report = report_on(ksweep, sweep(block=BLOCKS), "{title: Before, plots: [{name: f, x: block}]}")
    assert "gnuplot is not installed" in report.output and "<table>" in report.text("report.html")
    moved = shutil.move(report.folder / "figures", ksweep.folder / "paper")
    (moved / "f.gp").write_text((moved / "f.gp").read_text().replace("Before", "After"))
    subprocess.run(["gnuplot", "f.gp"], cwd=moved, check=True, capture_output=True)
    assert all((moved / f"f.{kind}").read_bytes().startswith(MAGIC[kind]) for kind in MAGIC)
    assert "After" in (moved / "f.svg").read_text()


def test_without_gnuplot_only_images_that_are_still_true_are_kept(ksweep):
    report = report_on(ksweep, sweep(block=BLOCKS), draws=True)
    ksweep("report", report.folder, env=NO_GNUPLOT)
    assert "<img" in report.text("report.html")
    (report.folder / "inputs/example.yaml").write_text("title: Another")
    ksweep("report", report.folder, env=NO_GNUPLOT)
    assert "<img" not in report.text("report.html") and not list(report.folder.glob("*/*.png"))


def test_a_template_runs_only_when_told_to(ksweep):
    files = {"own.gp": "set print 'ran'; print 1; set title 'Mine'\nplot data using 1:3\n"}
    plots = "plots: [{name: f, x: block, template: own.gp}]"
    report = report_on(ksweep, sweep(block=BLOCKS), plots, draws=True, files=files)
    assert "--templates" in report.output and not (report.folder / "figures/ran").exists()
    ksweep("report", report.folder, "--templates")
    assert (report.folder / "figures/ran").exists() and "Mine" in report.words("f")


def test_a_broken_template_costs_only_its_figure(ksweep):
    plots = "plots: [{name: f, x: block, template: own.gp}, {name: g, x: block}]"
    more = {"draws": True, "flags": ("--templates",), "files": {"own.gp": "plot nonsense"}}
    report = report_on(ksweep, sweep(block=BLOCKS), plots, **more)
    assert "could not draw f" in report.output and "nonsense" in report.output
    assert [path.name for path in report.folder.glob("figures/*.svg")] == ["g.svg"]


@pytest.mark.parametrize(
    "plot, message",
    [
        ("kind: roofline, x: block", "a roofline plot has no 'x'"),
        ("kind: lines, x: block", "did you mean 'line'"),
        ("kind: line", "needs 'x'"),
        ("kind: heatmap, x: block", "needs 'y'"),
        ("x: block, z: time_us", "has no 'z'"),
        ("x: blocks", "did you mean 'block'"),
        ("x: block, y: status", "'status' is a word, and a number is needed"),
        ("kind: bar, x: block, log: [x]", "only y can be logarithmic"),
        ("x: block, template: absent.gp", "there is no file"),
    ],
)
def test_a_bad_plot_is_a_located_error(ksweep, plot, message):
    report = report_on(ksweep, sweep(block=BLOCKS), f"plots: [{{{plot}}}]", status=2)
    assert message in report.errors and "example.yaml:1:" in report.errors


def test_a_level_line_is_drawn_though_rounding_puts_its_ends_outside(ksweep):
    cases = [Case({"block": block}, block) for block in (32, 128, 1024)]
    cases.append(Case({"backend": "cpu"}, 100))
    report = report_on(ksweep, cases, "plots: [{x: block, by: backend}]", draws=True)
    dashed = re.findall(
        r"stroke-dasharray=.*d='([^']*)'", report.text("figures/time_us-by-block.svg")
    )
    assert [path.count("L") for path in dashed] == [1, 1]  # across the plot, and in the legend


CEILINGS = {"gb_per_s": 1000, "float_gflop_per_s": 10000}


def rated(settings, intensity, gflop_per_s, **more):
    work = {"flops": 1e9, "bytes": 1e9 / intensity}
    return Case(settings, 1e6 / gflop_per_s, work=work, **{"ceilings": CEILINGS} | more)


def test_a_roofline_has_each_case_under_the_ceilings(ksweep):
    cases = [rated({"variant": "naive"}, 0.5, 400), rated({"variant": "tiled"}, 32, 8000)]
    report = report_on(ksweep, cases, draws=True)
    *series, roof = report.points("roofline")
    assert [(one["x"], one["value"]) for (one,) in series] == [("0.5", "400"), ("32", "8000")]
    assert (roof[1]["x"], roof[1]["value"]) == ("10", "10000")
    assert {"1000 GB/s", "10000 GFLOP/s", "naive", "ceiling"} <= set(report.words("roofline"))


def test_a_roofline_is_chosen_only_where_it_tells_more_than_a_rate(ksweep):
    def figures(intensity, **more):
        cases = [rated({"block": block}, intensity, block, **more) for block in (32, 64)]
        return report_on(ksweep, cases).figures

    assert "roofline" in figures(5)
    assert "roofline" not in figures(0.1) + figures(5, ceilings={})


def test_a_roofline_has_a_roof_for_each_thread_count_or_says_that_there_is_none(ksweep):
    plot = "plots: [{kind: roofline, name: r}]"
    cases = [
        rated({"threads": n}, 2, n, ceilings={"gb_per_s": 10, "float_gflop_per_s": 50 * n})
        for n in (1, 4)
    ]
    words = report_on(ksweep, cases, plot, draws=True).words("r-cuda")
    assert {"ceiling: threads=1", "ceiling: threads=4", "200 GFLOP/s"} <= set(words)
    words = report_on(ksweep, [rated({}, 2, 5, ceilings={})], plot, draws=True).words("r-cuda")
    assert any("ceilings were not measured" in word for word in words)


@pytest.mark.parametrize(("intensity", "places"), [(32, 2), (1, 1)])
def test_series_are_set_side_by_side_only_under_a_level_roof(ksweep, intensity, places):
    cases = [rated({"variant": name}, intensity, 900) for name in ("naive", "tiled")]
    *series, _ = report_on(ksweep, cases, "plots: [kind: roofline]").points("roofline-cuda")
    assert len({point["x"] for (point,) in series}) == places


def test_a_title_of_wide_characters_is_broken_sooner(ksweep):
    def lines(word):
        report = report_on(ksweep, sweep(block=BLOCKS), f"title: {' '.join([word] * 8)}")
        return re.search(r"\nheading_lines = (\d)", report.text("figures/time_us-by-block.gp"))[1]

    assert [lines(word) for word in ("block_n", "BLOCK_N", "mem=mem")] == ["1", "2", "2"]


def test_a_roofline_of_thousands_of_cases_leaves_out_the_hidden(ksweep):
    cases = [rated({"tile": tile}, 32, 1000 + tile, restarts=2) for tile in range(2000)]
    points, _ = report_on(ksweep, cases, "plots: [kind: roofline]").points("roofline-cuda")
    assert 100 < len(points) < 300 and (points[0]["value"], points[0]["fastest"]) == ("2999", "1")


def test_a_gnuplot_without_cairo_still_gives_figures(ksweep):
    script = f"""#!/bin/sh
        case $* in *"'svg'"*) exec {shutil.which("gnuplot")} "$@" ;; esac
        echo 'line 3: unknown or ambiguous terminal type' >&2; exit 1"""
    ksweep.write("gnuplot", script).chmod(0o755)
    ksweep.environment = ksweep.environment | {"PATH": f"{ksweep.folder}:/usr/bin:/bin"}
    report = report_on(ksweep, sweep(block=BLOCKS), draws=True)
    assert "image/svg" in report.text("report.html") and "without cairo" in report.text("report.md")
    assert ".svg)" in report.text("report.md") and not list(report.folder.glob("figures/*.png"))
