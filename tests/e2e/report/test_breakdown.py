"""The figure of where a case's time goes."""

import shutil

import pytest
from folders import Case, report_on

pytestmark = pytest.mark.sanitized

AROUND = {"compile_ms": 0.5, "upload_ms": 0.25, "download_ms": 0.125}


def with_steps(variant, time, n=1, **times):
    steps = [
        {"name": name.rstrip("_"), "kind": "kernel", "count": 1, "time_us": each}
        for name, each in times.items()
    ]
    facts = AROUND | ({"steps": steps} if steps else {})
    return Case({"variant": variant, "n": n}, time, problem=n, facts=facts)


CASES = [
    with_steps("gaps", 100, scale=10, add=20, scale_=30),
    with_steps("overlaps", 40, add=25, scale=35),
    with_steps("single", 30),
    Case({"variant": "broken", "n": 1}, status="wrong", problem=1),
]


def pieces(report, figure, row):
    """The start and end of each piece of a bar, series by series."""
    return [
        (float(point["x"]) - float(point["value"]), float(point["x"]))
        for series in report.points(figure)[1:]
        for point in series
        if point["y"] == str(row)
    ]


def totals(report, figure):
    return [point["caption"] for point in report.points(figure)[0]]


def test_steps_lie_end_to_end_beside_the_time_of_the_whole(ksweep):
    report = report_on(ksweep, CASES, "plots: [{kind: breakdown, parts: steps}]", status=1)
    assert totals(report, "breakdown") == ["100 µs", "40.0 µs", "30.0 µs", "wrong"]
    assert [pieces(report, "breakdown", row) for row in range(4)] == [
        [(0, 10), (30, 60), (10, 30)],
        [(25, 60), (0, 25)],
        [(0, 30)],
        [],
    ]


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="no gnuplot")
def test_all_parts_are_drawn_by_default(ksweep):
    report = report_on(ksweep, CASES, "plots: [kind: breakdown]", status=1, draws=True)
    assert totals(report, "breakdown") == ["975 µs", "915 µs", "905 µs", "wrong"]
    assert sorted(pieces(report, "breakdown", 2)) == [(0, 500), (500, 750), (750, 780), (780, 905)]
    legend = {"compile", "upload", "scale", "add", "kernel", "download"}
    assert legend | {"× wrong"} <= set(report.words("breakdown"))


def test_it_is_chosen_for_the_largest_problem_where_cases_have_steps(ksweep):
    cases = [with_steps(variant, 10 * n, n, add=9 * n) for variant in "ab" for n in (1, 2)]
    report = report_on(ksweep, cases)
    assert totals(report, "steps") == ["20.0 µs"] * 2
    assert totals(report, "breakdown") == ["895 µs"] * 2
    assert "breakdown" not in report_on(ksweep, [with_steps("single", 30)]).figures


@pytest.mark.parametrize(
    "plot, message",
    [
        ("kind: breakdown, parts: [uplaod]", "did you mean 'upload'"),
        ("kind: breakdown, parts: []", "at least one part"),
        ("kind: breakdown, by: variant", "has no 'by'"),
        ("kind: breakdown, y: gb_per_s", "has no 'y'"),
        ("kind: breakdown, log: [y]", "has no 'log'"),
        ("kind: bar, parts: steps", "has no 'parts'"),
    ],
)
def test_a_key_without_meaning_is_refused(ksweep, plot, message):
    assert message in report_on(ksweep, CASES, f"plots: [{{{plot}}}]", status=2).errors
