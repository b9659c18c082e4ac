"""Figures for papers: sizes, greys, panels, ranges and names; and files that cannot be written."""

import re
import resource
import subprocess
from xml.etree import ElementTree

import pytest
from driver import BINARY, ROOT
from folders import Case, report_on

pytestmark = pytest.mark.sanitized

SUITE = [
    Case({"bench": bench, "variant": variant, "n": n}, n * (i + 1) / (j + 1), problem=[bench, n])
    for i, bench in enumerate(["axpy", "gemm", "blur", "sums"])
    for j, variant in enumerate(["base", "simd", "omp"])
    for n in (64, 128, 256)
]


def drawn(ksweep, plot, more="", cases=SUITE):
    return report_on(ksweep, cases, f"plots: [{{name: f, {plot}}}]\n{more}", draws=True)


@pytest.mark.parametrize(
    "plot",
    [
        "x: n, by: variant, panels: bench",
        "kind: bar, x: bench, by: variant, mean: geometric, upright: true, y_range: [0, 100]",
        "kind: bar, x: bench, by: [variant, n], style: {legend: bottom}",
        "kind: heatmap, x: n, y: variant, panels: bench",
        "kind: samples, x: variant, panels: bench",
        "kind: breakdown, x: variant, panels: bench",
    ],
)
def test_a_figure_has_the_size_font_and_greys_of_its_style(ksweep, plot):
    style = "style: {width: 127mm, height: 4in, size: 9, font: Times, mono: true, heading: false}"
    report = drawn(ksweep, plot, f"title: Heading\n{style}")
    svg = report.text("figures/f.svg")
    assert re.search(r'width="(479|480)" height="38[34]"', svg)
    assert set(re.findall(r'font-size="([\d.]+)"', svg)) == {"12.00"} and "Times" in svg
    colours = re.findall(r"rgb\( *(\d+), *(\d+), *(\d+)\)", svg.partition("</defs>")[2])
    assert colours and all(red == green == blue for red, green, blue in colours)
    assert "Heading" not in report.words("f") and "<figcaption>Heading" in report.text(
        "report.html"
    )


def test_each_kernel_of_a_suite_gets_a_panel(ksweep):
    report = report_on(ksweep, SUITE, draws=True)
    assert [len(series) for series in report.points("time_us-by-n")] == [3] * 12
    words = report.words("time_us-by-n")
    assert words.count("simd") == 1 and {"bench=axpy", "bench=sums"} <= set(words)


def test_kernels_with_their_own_sizes_get_their_own_axes(ksweep):
    cases = [
        Case({"variant": variant, size: value}, value, problem=[variant, value])
        for variant, size in [("scale", "n"), ("hist", "m")]
        for value in (1, 2, 4)
    ]
    script = report_on(ksweep, cases).text("figures/time_us-by-n.gp")
    assert re.findall(r'^x_label = "(.*)"', script, re.MULTILINE) == ["n", "m"]


def test_a_name_has_one_colour_in_all_panels(ksweep):
    cases = [
        Case({"bench": bench, "U": unroll, "n": n}, n)
        for bench, unrolls in [("a", (2, 4)), ("b", (1, 2))]
        for unroll in unrolls
        for n in (1, 2, 3)
    ]
    script = drawn(ksweep, "x: n, by: U, panels: bench", cases=cases).text("figures/f.gp")
    pairs = set(re.findall(r'series_colour\[\d\] = (\d).*series_name\[\d\] = "(\d)"', script))
    assert len(pairs) == len(dict(pairs)) == 3


def test_a_range_limits_the_axis_and_the_figure_says_what_it_cuts(ksweep):
    report = drawn(ksweep, "x: n, x_range: [0, auto], y_range: [1, 50]", "style: {heading: false}")
    script = report.text("figures/f.gp")
    assert "x_low = 0.0" in script and "y_low = 1.000000000e+00; y_high = 5.0" in script
    assert "Some values lie beyond the axes." in report.words("f")


@pytest.mark.parametrize("style", ["", "style: {width: 2in, size: 8}"])
def test_long_names_never_look_alike(ksweep, style):
    names = [f"{'long_' * 12}{a}_{'name_' * 12}{b}" for a in "ab" for b in ("rowwise", "colwise")]
    cases = [Case({"variant": name}, 10 + i) for i, name in enumerate(names)]
    report = drawn(ksweep, "kind: bar, x: variant", style, cases)
    assert len({word for word in report.words("f") if word.startswith("long")}) == 4
    table = report.output.partition("\nTimes\n")[2].splitlines()[1:5]
    assert len({line.split()[0] for line in table}) == 4


def test_a_value_without_an_interval_is_not_called_a_median(ksweep):
    report = drawn(ksweep, "kind: bar, x: n, y: 1 / time_us * time_us / min_us")
    assert {point["low"] for point in report.points("f")[0]} == {"NaN"}
    assert "interval" not in " ".join(report.words("f"))


def test_any_title_gives_a_well_formed_svg(ksweep):
    report = drawn(ksweep, 'x: n, title: "a[b[i]]>0 <&>"')
    assert ElementTree.parse(report.folder / "figures/f.svg") and "a[b[i]]>0 <&>" in report.words(
        "f"
    )


@pytest.mark.parametrize(
    "plot, message",
    [
        ("x: n, upright: true", "has no 'upright'"),
        ("kind: bar, x_range: [0, 1]", "its values are y"),
        ("x: n, y_range: [2, 1]", "below its second"),
        ("x: n, y_range: [1]", "two ends"),
        ("x: n, style: {width: 3}", "not a length"),
        ("x: n, style: {size: 1}", "from 4 to 48"),
        ("x: n, style: {font: 'a\"b'}", "only letters"),
        ("x: n, style: {legend: left}", "bottom"),
    ],
)
def test_a_mistake_is_a_located_error(ksweep, plot, message):
    errors = report_on(ksweep, SUITE, f"plots: [{{{plot}}}]", status=2).errors
    assert message in errors and "example.yaml:1:" in errors


@pytest.mark.parametrize("key, limit", [("per", 64), ("panels", 36)])
def test_too_many_figures_are_refused_before_measuring(ksweep, key, limit):
    path = ksweep.experiment(
        f"backend: cpu\nparams: {{n: {{from: 1, to: 65}}}}\nplots: [{{kind: bar, {key}: n}}]"
    )
    for command in (["plan"], ["run", "--out", "out"]):
        assert f"the limit is {limit}" in ksweep(*command, path, status=2).stderr
    assert not (ksweep.folder / "out").exists()


@pytest.mark.parametrize("limit", [512, 20_000])
def test_a_failed_write_keeps_the_old_files(ksweep, limit):
    folder = drawn(ksweep, "x: n", cases=SUITE[:3]).folder

    def contents():
        """A small PDF file is written again, whole, with a new date."""
        files = [path for path in folder.rglob("*") if path.is_file()]
        return {path: re.sub(rb"/CreationDate.*", b"", path.read_bytes()) for path in files}

    before = contents()
    process = subprocess.run(
        [BINARY, "report", folder],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert process.returncode == 3 and "File too large" in process.stderr
    assert contents() == before


def test_the_shipped_suite_goes_into_a_paper(ksweep):
    suite = ROOT / "experiments/suite"
    quick = ["--restarts=1", "--repetitions=1", "--set", "n=64,256"]
    ksweep("run", suite, *quick, "--only", "variant != parallel", "--out", "all")
    ksweep("report", "all", "--spec", suite / "paper.yaml", "--out", "paper")
    lines = (ksweep.folder / "paper/tables/speedups.csv").read_text().splitlines()
    assert len(lines) == 8 and all(float(line.split(",")[1]) > 0 for line in lines[1:])
    assert len(list(ksweep.folder.glob("paper/figures/*.pdf"))) == 2
