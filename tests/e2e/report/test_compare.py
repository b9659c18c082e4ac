"""ksweep compare, on folders whose differences are known."""

import json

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
    "lost": ({"time": 100}, {"status": "skipped", "reason": "no driver"}),
    "unverified": ({"time": 100}, {"time": 50, "status": "unverified"}),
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
    assert "<img" in report.text("compare.html")
    assert len(parse_csv(report.text("compare.csv"))) == len(PAIRS)
    assert "skipped: no driver" in output and "1 unverified" in output


@pytest.mark.parametrize(
    "names, limit, status",
    [
        (["slower"], "5%", 1),
        (["slower"], "9%", 0),  # 10% slower, but only 7.8% at the low end
        (["same", "faster", "inconclusive", "only_old", "fixed"], "0%", 0),
        (["same", "broken"], "50%", 1),
        (["same", "lost"], "50%", 1),
        (["same", "unverified"], "50%", 1),
        (["same", "untimed"], "5%", 0),
        (["only_old", "untimed"], "5%", 1),
        (["only_new", "untimed"], "5%", 3),
        (["only_old", "only_new"], "5%", 0),  # best against best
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


def gate(ksweep, old, new, status, **new_provenance):
    """Both runs have a variant that did not change, so that the gate always has some evidence."""
    for folder, cases, provenance in (("old", old, {}), ("new", new, new_provenance)):
        cases = [Case({"variant": "baseline"}, 40), *cases]
        write_folder(ksweep.folder / folder, cases, **provenance)
    return compare(ksweep, "--fail-slower", "5%", status=status)


def mine(time=None, tile=1, settings=None, **more):
    return Case({"variant": "mine", "tile": tile} | (settings or {}), time, **more)


NO_DEVICE = {"settings": {"device": None, "tile": None}, "status": "skipped", "problem": None}


@pytest.mark.parametrize(
    "old, new, status, said",
    [
        ([mine(10)], [mine(status="pending")], 3, "new is unfinished"),
        ([mine(status="pending")], [mine(10)], 3, "old is unfinished"),
        ([mine(10)], [mine(11, restarts=1)], 3, "without an interval"),
        ([mine(10, medians=[1] * 5 + [9])], [mine(50)], 3, "too wide an interval"),
        ([mine(10)], [mine(status="invalid")], 1, "no longer timed"),
        ([mine(10)], [mine(**NO_DEVICE)], 1, "no longer timed"),
        ([mine(10)], [mine(5, facts={"warnings": "loose_tolerance"})], 1, "no longer verified"),
        ([mine(10, status="unverified")], [mine(10, status="unverified")], 0, ""),
        ([mine(status="skipped")], [mine(10)], 0, ""),
        ([mine(10)], [mine(20, tile=2)], 1, "slower"),
        ([mine(10)], [mine(10, tile=2), mine(90, tile=3)], 0, ""),
        ([mine(10)], [mine(tile=2, status="wrong")], 1, "broken"),
        ([mine(10)], [mine(5, tile=2, status="unverified")], 1, "no longer verified"),
        ([mine(10), mine(20, tile=2)], [mine(20, tile=2)], 1, "slower"),
        ([mine(10)], [mine(20, tile=2, problem=1)], 3, "no problem in common"),
        ([mine(10)], [mine(5, settings={"cache": "warm"})], 3, "no problem in common"),
        ([mine(10), mine(90, tile=2, problem=1)], [mine(10), mine(99, 3, problem=1)], 1, "slower"),
        ([mine(10)], [mine(20, tile=2, facts={"timer": "host"})], 2, "different timers"),
        ([mine(10)], [], 0, ""),
        ([mine(10), mine(10, 2, problem=1)], [mine(10), mine(99, 3, problem=2)], 3, "replaces"),
        ([mine(10), mine(10, 2, problem=1)], [mine(10)], 0, ""),
        ([mine(10)], [mine(10), mine(99, 3, problem=2)], 0, ""),
    ],
)
def test_a_gate_passes_only_on_evidence(ksweep, old, new, status, said):
    assert said in gate(ksweep, old, new, status).stderr


def test_a_gate_does_not_pass_a_run_that_lacks_restarts(ksweep):
    process = gate(ksweep, [mine(10)], [mine(10, restarts=3)], 3, protocol={"restarts": 6})
    assert "new run is unfinished" in process.stdout and "ksweep resume new" in process.stderr


def test_a_run_of_some_cases_is_not_held_to_the_best_of_all(ksweep):
    old, selection = [mine(10), mine(20, tile=2)], {"only": "tile == 2", "backend": "cuda"}
    lines = gate(ksweep, old, old[1:], 0, selection=selection).stdout.splitlines()
    assert ["selection", "backend", "(none)", "cuda"] in [line.split() for line in lines]


def test_a_retuned_variant_shows_both_of_its_best_cases(ksweep):
    output = gate(ksweep, [mine(10)], [mine(20, tile=2)], 1).stdout
    assert "mine 1 to 2 10.0 us 20.0 us 2.000" in " ".join(output.split())


@pytest.mark.parametrize("winner_us, status", [(10, 0), (20, 1)])
def test_searches_are_judged_by_their_winners(ksweep, winner_us, status):
    for folder, winner, time in (("old", 1, 10), ("new", 2, winner_us)):
        cases = [mine(time, winner, fresh=time), mine(30, 3 - winner, restarts=1)]
        journal = write_folder(ksweep.folder / folder, cases) / "journal.jsonl"
        plan, first, second, *rest = map(json.loads, journal.read_text().splitlines())
        search = {"record": "search", "strategy": "local", "cases": 2, "exact": True}
        place = {"place": {"round": 1, "space": 0, "positions": [0]}}
        finalist = {"record": "finalist", "case": first["case"]}
        records = [plan, search, first | place, second | place, finalist, *rest]
        journal.write_text("".join(json.dumps(record) + "\n" for record in records))
    compare(ksweep, "--fail-slower", "5%", status=status)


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
