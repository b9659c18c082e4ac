"""Verdicts on claims, and the exit status that follows from them."""

import shutil

import pytest
from folders import Case, report_on

pytestmark = pytest.mark.sanitized

FIFTH = "best(memory == texture).time_us > 1.2 * best(memory == shared).time_us"


def claim(holds, **keys):
    return "claims:\n- holds: " + holds + "".join(f"\n  {k}: {v}" for k, v in keys.items())


def pair(texture, shared=100, **more):
    return [
        Case({"memory": "texture"}, texture, **more),
        Case({"memory": "shared"}, shared, **more),
    ]


@pytest.mark.parametrize(
    "texture, verdict, status",
    [(130, "holds", 0), (121, "inconclusive", 0), (119, "inconclusive", 0), (110, "fails", 1)],
)
def test_a_verdict_needs_both_ends_of_every_interval(ksweep, texture, verdict, status):
    report = report_on(ksweep, pair(texture), claim(FIFTH, says="Shared wins"), status)
    assert report.verdict == verdict
    assert "Shared wins" in report.output and verdict in report.output


def test_one_restart_gives_no_verdict_on_times(ksweep):
    report = report_on(ksweep, pair(500, restarts=1), claim(FIFTH))
    assert report.verdict == "inconclusive" and "no interval" in report.output


def contest(fresh):
    return [
        Case({"memory": "texture", "block": 32}, 130),
        Case({"memory": "shared", "block": 32}, 100, fresh=fresh),
        Case({"memory": "shared", "block": 64}, 103),
    ]


@pytest.mark.parametrize(
    "fresh, verdict", [(101, "holds"), (125, "fails"), (None, "inconclusive")], ids=str
)
def test_a_pick_is_judged_on_its_fresh_restarts_alone(ksweep, fresh, verdict):
    report = report_on(ksweep, contest(fresh), claim(FIFTH), status=None)
    assert report.verdict == verdict
    assert "memory=shared, block=32" in report.text("report.md")


def test_a_case_picked_twice_has_one_interval(ksweep):
    holds = "best(memory == shared).time_us <= best().time_us"
    assert report_on(ksweep, contest(100), claim(holds)).verdict == "holds"


@pytest.mark.parametrize("second, verdict", [(100.5, "inconclusive"), (150, "holds")])
def test_a_claim_about_the_winner_must_hold_for_its_ties(ksweep, second, verdict):
    cases = [Case({"block": 32}, 100, fresh=100), Case({"block": 64}, second)]
    assert report_on(ksweep, cases, claim("best().block == 32")).verdict == verdict


def test_a_claim_about_two_winners_must_hold_for_every_pair_of_ties(ksweep):
    cases = [
        Case({"k": k, "block": block}, time, fresh=100 if time == 100 else None)
        for k, block, time in ((1, 32, 100), (1, 64, 100.5), (2, 128, 100), (2, 64, 100.5))
    ]
    holds = "best(k == 1).block != best(k == 2).block"
    assert report_on(ksweep, cases, claim(holds)).verdict == "inconclusive"


@pytest.mark.parametrize("order", ["<", ">"])
def test_a_tie_decides_no_claim_about_its_size(ksweep, order):
    ratio = "best(memory == texture).time_us / best(memory == shared).time_us"
    report = report_on(ksweep, pair(105, spread=0.1), claim(f"abs({ratio} - 1) {order} 0.01"))
    assert report.verdict == "inconclusive"


def test_a_band_inside_the_interval_is_not_missed(ksweep):
    cases = [Case({}, 100, spread=0.2)]
    assert report_on(ksweep, cases, claim("abs(time_us - 100) > 5")).verdict == "inconclusive"


def test_rates_have_intervals_too(ksweep):
    cases = [Case({}, 1000, spread=0.1, work={"bytes": 1e9})]
    limits = {800: "holds", 990: "inconclusive", 1200: "fails"}
    for limit, verdict in limits.items():
        assert report_on(ksweep, cases, claim(f"gb_per_s > {limit}"), None).verdict == verdict


def test_each_device_is_judged_apart_unless_per_says_otherwise(ksweep):
    cases = [
        Case({"backend": backend, "side": side}, time * side, problem=side)
        for backend, time in (("cuda", 1), ("cpu", 7))
        for side in (1, 2)
    ]
    cases[-1].time = 10
    report = report_on(ksweep, cases, claim("time_us < 5"), status=1)
    assert report.verdicts == [("holds", "cuda"), ("fails", "cpu")]
    holds = "best(backend == cpu).time_us > 6 * best(backend == cuda).time_us"
    report = report_on(ksweep, cases, claim(holds, per="[side]"), status=1)
    assert report.verdicts == [("holds", "side=1"), ("fails", "side=2")]


def test_what_was_not_measured_is_not_run(ksweep):
    cases = [
        Case({"backend": "cuda", "device": None}, status="skipped", reason="no driver"),
        Case({"backend": "cpu"}, 5),
    ]
    report = report_on(ksweep, cases, claim("status != wrong"))
    assert report.verdicts == [("not run", "cuda"), ("holds", "cpu")]
    assert "no driver" in report.text("report.md")
    assert report_on(ksweep, cases, claim("time_us < 9", cases="backend == opencl")).verdicts == [
        ("not run", "")
    ]
    assert report_on(ksweep, cases[1:], claim("registers < 9")).verdict == "not run"


def test_a_claim_that_is_not_required_fails_without_failing_the_run(ksweep):
    report = report_on(ksweep, pair(90), claim(FIFTH, required="false"))
    assert report.verdict == "fails" and "(not required)" in report.output
    assert report_on(ksweep, pair(90), claim(FIFTH, required="true"), status=1).verdict == "fails"


def test_one_warning_among_several(ksweep):
    cases = [Case({}, 5, facts={"warnings": "throttled busy_device"})]
    assert report_on(ksweep, cases, claim("warned.throttled")).verdict == "holds"
    assert report_on(ksweep, cases, claim("warned.flat_time"), status=1).verdict == "fails"


def test_an_unfinished_run_proves_nothing(ksweep):
    cases = [Case({"block": 1}, 5), Case({"block": 2}, status="pending")]
    assert report_on(ksweep, cases, claim("status == ok")).verdict == "inconclusive"
    short = {"protocol": {"restarts": 7}}
    assert report_on(ksweep, cases[:1], claim("status == ok"), **short).verdict == "inconclusive"
    assert report_on(ksweep, cases[:1], claim("time_us > 9"), 1, **short).verdict == "fails"


def test_a_variant_named_like_a_status_expects_no_failure(ksweep):
    cases = [Case({"variant": "wrong"}, 5), Case({"variant": "mine"}, status="wrong")]
    assert (
        report_on(ksweep, cases, claim("variant == wrong or status != crashed"), 1).verdict
        == "holds"
    )


@pytest.mark.parametrize(
    "holds, selected, status",
    [
        ("status == wrong", "block < 16", 0),
        ("status != ok", "block < 16", 0),
        ("status == wrong", "block < 8", 1),
        ("status != crashed", "block < 16", 1),
        ("status == crashed", "block < 16", 1),
        ("status == wrong", "block <= 16", 1),
        ("block < 16", "block < 16", 1),
    ],
)
def test_only_an_expected_failure_is_no_failure(ksweep, holds, selected, status):
    cases = [Case({"block": block}, status="wrong") for block in (4, 8)] + [Case({"block": 16}, 2)]
    report = report_on(ksweep, cases, claim(holds, cases=selected), status)
    assert status or "as a claim expects" in report.output


@pytest.mark.parametrize(
    "experiment, message",
    [
        (claim("best(memory == textur).time_us > 1"), "did you mean 'texture'"),
        (claim("best(memory == shared).time > 1"), "no column 'time'"),
        (claim("best(memory == shared) > 1"), "such as .time_us"),
        (claim("best().memory == sharde"), "did you mean 'shared'"),
        (claim("best(1, 2).time_us > 1"), "one condition"),
        (claim("time_us"), "must be a condition"),
        (claim("status == wrnog"), "did you mean 'wrong'"),
        (claim("time_us > 1", per="[memroy]"), "did you mean 'memory'"),
        (claim("memory > 1"), "has no order"),
        (claim("best(status).time_us > 1"), "a condition is needed"),
        (claim("knee().time_us > 1"), "takes the name of an axis"),
        (claim("knee(variant).time_us > 1"), "a number is needed"),
        ("claims:\n- says: nothing", "needs 'holds'"),
    ],
)
def test_a_bad_claim_is_a_located_error_that_spares_the_tables(ksweep, experiment, message):
    report = report_on(ksweep, pair(130), experiment, status=2)
    assert message in report.errors and "example.yaml:" in report.errors
    assert "texture" in report.text("results.csv") and "incomplete" in report.text("report.html")


SPIN = """
    void spin(int *out, int rounds) {
        for (volatile int i = 0; i < rounds; i++)
            continue;
        out[0] = 1;
    }
"""

REAL = """
    source: spin.c
    params: {rounds: [1000, 2000, 1000000, 2000000]}
    buffers: {out: {type: int, count: 1, role: out}}
    args: [out, int: rounds]
    cache: warm
    plots: [{name: own, x: rounds, template: own.gp}]
    claims:
      - holds: best(rounds >= 1e6).time_us %s best(rounds < 1e6).time_us
    published: [{table: tables/old.csv}]
"""


def write_real(ksweep, comparison):
    ksweep.write("work/spin.c", SPIN)
    ksweep.write("work/own.gp", "plot data using 1:3")
    ksweep.write("work/tables/old.csv", "rounds,time_ms\n1000,1\n")
    return ksweep.write("work/spin.yaml", REAL % comparison)


@pytest.mark.parametrize("comparison, verdict, status", [(">", "holds", 0), ("<", "fails", 1)])
def test_a_run_measures_its_picks_again_and_keeps_what_its_report_reads(
    ksweep, comparison, verdict, status
):
    results = ksweep.run(write_real(ksweep, comparison), status=status, spacing=0)
    confirmed = {sample["case"] for sample in results.samples if sample["confirmation"] == "1"}
    halves = results.rows[:2], results.rows[2:]
    assert confirmed == {min(half, key=lambda x: float(x["time_us"]))["case"] for half in halves}
    assert (results.folder / "figures/own.png").exists()
    shutil.rmtree(ksweep.folder / "work")
    moved = results.folder.rename(ksweep.folder / "moved")
    assert verdict in ksweep("report", moved, status=status).stdout


def test_a_bad_claim_is_found_before_anything_runs(ksweep):
    path = write_real(ksweep, "> tiem_us +")
    for command in ("plan", "run"):
        assert "did you mean 'time_us'" in ksweep(command, path, status=2).stderr
    assert not (ksweep.folder / "results").exists()


@pytest.mark.parametrize(
    "entry, status",
    [
        ("claims: [holds: layout > 1]", 2),
        ("claims: [holds: best().layout * 2 > 1]", 2),
        ("claims: [{holds: time_us > 1, cases: layout}]", 2),
        ("plots: [{x: tile, y: time_us / variant}]", 2),
        ("claims: [holds: tile == whole or tile > 1]", 0),
        ("claims: [{holds: sizeof(T) > 1, cases: padded}]", 0),
    ],
)
def test_a_word_used_as_a_number_is_found_before_anything_runs(ksweep, entry, status):
    ksweep.write("spin.c", SPIN)
    lines = [
        "source: spin.c",
        "defines: {layout: [rows, columns], tile: [2, whole], T: [float], padded: [true, false]}",
        "buffers: {out: {type: int, count: 1, role: out}}",
        "args: [out, int: 1]",
        entry,
    ]
    errors = ksweep("plan", ksweep.write("spin.yaml", "\n".join(lines)), status=status).stderr
    assert ("spin.yaml:5:" in errors and "is a word" in errors) == bool(status)
