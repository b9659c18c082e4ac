"""ksweep compare, on folders whose differences are known."""

import pytest
from driver import parse_csv
from folders import NO_GNUPLOT, Case, Report, write_folder

pytestmark = pytest.mark.sanitized

PAIRS = {
    "same": ({"time": 100}, {"time": 101}),
    "faster": ({"time": 100}, {"time": 80}),
    "slower": ({"time": 100}, {"time": 110}),
    "inconclusive": ({"time": 100, "spread": 0.2}, {"time": 110}),
    "broken": ({"time": 100}, {"status": "wrong"}),
    "fixed": ({"status": "crashed"}, {"time": 100}),
    "untimed": ({"status": "invalid"}, {"status": "invalid"}),
    "only_old": ({"time": 100}, None),
    "only_new": (None, {"time": 100}),
}


def write_pair(ksweep, *names, pairs=PAIRS, **new_provenance):
    for side, (folder, provenance) in enumerate({"old": {}, "new": new_provenance}.items()):
        cases = [Case({"k": name}, **pairs[name][side]) for name in names if pairs[name][side]]
        write_folder(ksweep.folder / folder, cases, **provenance)


def compare(ksweep, *flags, status=0):
    return ksweep("compare", "old", "new", *flags, status=status, env=NO_GNUPLOT)


def test_every_verdict_with_its_ratio(ksweep):
    write_pair(ksweep, *PAIRS)
    rows = {row["k"]: row for row in parse_csv(compare(ksweep, "--csv").stdout)}
    assert {name: row["verdict"] for name, row in rows.items()} == {name: name for name in PAIRS}
    ratios = [float(rows["slower"][name]) for name in ("ratio", "ratio_low", "ratio_high")]
    assert ratios == pytest.approx([1.1, 108.9 / 101, 111.1 / 99])
    assert rows["broken"]["ratio"] == rows["broken"]["new_time_us"] == ""
    assert not (ksweep.folder / "new/compare").exists()


def test_the_summary_says_what_differed_and_draws_a_figure(ksweep):
    devices = [{"backend": "cuda", "name": "Example GPU", "driver": "600"}]
    write_pair(ksweep, *PAIRS, devices=devices, git={"commit": "abc123"}, command=["other"])
    output = ksweep("compare", "old", "new").stdout
    lines = [line.split() for line in output.splitlines()]
    assert ["devices", "cuda", "driver", "580", "600"] in lines
    assert ["git", "commit", "(none)", "abc123"] in lines and "other" not in output
    assert ["broken", "100", "us", "wrong", "broken"] in lines
    assert "new/compare/figures/compare.png" in output
    report = Report(ksweep.folder / "new/compare", output, "")
    assert {"k=slower", "k=faster", "new time / old time"} <= set(report.words("compare"))
    assert "<img" in report.text("compare.html") and len(parse_csv(report.text("compare.csv"))) == 9


@pytest.mark.parametrize(
    "names, limit, status",
    [
        (["slower"], "5%", 1),
        (["slower"], "9%", 0),  # 10% slower, but only 7.8% at the low end
        (["same", "faster", "inconclusive", "only_old", "fixed"], "0%", 0),
        (["same", "broken"], "50%", 1),
        (["only_old", "only_new"], "5%", 3),
    ],
)
def test_fail_slower_tests_the_low_end(ksweep, names, limit, status):
    write_pair(ksweep, *names)
    process = compare(ksweep, "--fail-slower", limit, status=status)
    assert bool(process.stderr) == bool(status)


def test_a_gate_does_not_pass_without_intervals(ksweep):
    write_pair(ksweep, "a", pairs={"a": ({"time": 1}, {"time": 9, "restarts": 1})})
    assert "1 inconclusive" in compare(ksweep).stdout
    assert "needs intervals" in compare(ksweep, "--fail-slower", "5%", status=3).stderr


def test_different_timers_are_refused(ksweep):
    write_pair(ksweep, "a", pairs={"a": ({"time": 1}, {"time": 1, "facts": {"timer": "host"}})})
    errors = compare(ksweep, status=2).stderr
    assert "cupti" in errors and "host" in errors


def test_cases_pair_up_across_machines_but_not_across_constants(ksweep):
    write_folder(ksweep.folder / "old", [Case({"n": 8, "device": "A"}, 10)], constants=("n",))
    write_folder(ksweep.folder / "new", [Case({"n": 8, "device": "B"}, 5)], constants=("n",))
    write_folder(ksweep.folder / "big", [Case({"n": 9, "device": "A"}, 5)], constants=("n",))
    assert "1 faster" in compare(ksweep, "--out", "elsewhere").stdout
    assert (ksweep.folder / "elsewhere/compare.md").exists()
    process = ksweep("compare", "old", "big", status=3)
    assert ["9", "5.00", "us", "only_new"] in [line.split() for line in process.stdout.splitlines()]


def test_bad_usage(ksweep):
    write_pair(ksweep, "same")
    assert "such as 5%" in compare(ksweep, "--fail-slower", "5", status=2).stderr
    assert "absent is not a results folder" in ksweep("compare", "old", "absent", status=2).stderr
